// What makes a <textarea> fit for Python: line numbers and indenting.

const INDENT = "    ";

/** Returns the function that replaces the editor's text. */
export function setUpCodeEditor(area, gutter, onSubmit) {
  let tabLeaves = false;
  const number = () => {
    gutter.textContent = area.value
      .split("\n")
      .map((_, i) => i + 1)
      .join("\n");
    gutter.scrollTop = area.scrollTop;
  };
  area.addEventListener("input", number);
  area.addEventListener("scroll", number);
  // Someone who is only tabbing through the page must not be caught here, nor change the draft.
  area.addEventListener("focus", () => (tabLeaves = true));
  for (const use of ["click", "input"]) area.addEventListener(use, () => (tabLeaves = false));
  area.addEventListener("keydown", (event) => {
    const leaving = tabLeaves;
    if (event.key !== "Shift") tabLeaves = event.key === "Escape";
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onSubmit();
    else if (event.key === "Enter") newLine(area);
    else if (event.key === "Tab" && !leaving) indent(area, event.shiftKey);
    else return;
    event.preventDefault();
  });
  return (text) => {
    area.value = text;
    number();
  };
}

// Unlike setting the value, this keeps the browser's undo history.
const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
const lineStart = (area) => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

function newLine(area) {
  const line = area.value.slice(lineStart(area), area.selectionStart);
  type(`\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
}

function indent(area, outward) {
  const collapsed = area.selectionStart === area.selectionEnd;
  if (collapsed && !outward) return type(INDENT);
  const start = (area.selectionStart = lineStart(area));
  const lines = area.value.slice(start, area.selectionEnd);
  if (lines) type(outward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT));
  if (!collapsed) area.selectionStart = start;
}
