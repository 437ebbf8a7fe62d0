// Runs in a worker: loads Pyodide and the textbook package, then answers requests.

const PRINT_LIMIT = 20000; // characters a request; a loop that prints must not flood the page
let answer;
let printed = 0;

function printer() {
  const decoder = new TextDecoder();
  const write = (bytes) => {
    if (printed < PRINT_LIMIT) {
      const text = decoder.decode(bytes, { stream: true }).slice(0, PRINT_LIMIT - printed);
      printed += text.length;
      postMessage({ printed: printed < PRINT_LIMIT ? text : `${text}\n… (further output is not shown)` });
    }
    return bytes.length;
  };
  return { write };
}

async function load({ indexURL, sources }) {
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL });
  pyodide.setStdout(printer());
  pyodide.setStderr(printer());
  pyodide.setStdin({ error: true });
  pyodide.runPython("import sys; sys.stdout.reconfigure(line_buffering=True)");
  for (const [name, text] of Object.entries(sources)) {
    const path = `${pyodide.FS.cwd()}/textbook/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, text);
  }
  const requests = pyodide.pyimport("textbook.requests");
  answer = (request) => {
    const reply = requests.answer(JSON.stringify(request));
    pyodide.runPython("sys.stdout.flush()"); // a last line without a line break
    return reply;
  };
}

onmessage = async ({ data }) => {
  printed = 0;
  try {
    postMessage({ reply: answer ? answer(data) : await load(data) });
  } catch (error) {
    postMessage({ failure: `${error}`.trim().split("\n").at(-1) });
  }
};
