"""`centra explain`: step through k-means."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from centra.atomic_file import check_not_input
from centra.cli.reading_options import with_reading_options
from centra.cli.terminal import tell

if TYPE_CHECKING:
    from centra.explainer import Explanation


@with_reading_options
def explain(
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="Your own table; - for standard input.")
    ] = None,
    preset: Annotated[str | None, Option(metavar="NAME", help="A built-in example; see --list.")] = None,
    points: Annotated[str | None, Option(metavar="TEXT", help='Typed points: "A 1,1; B 2,1; C 8,9".')] = None,
    k: Annotated[
        int | None, Option("-k", "--clusters", metavar="K", help="Default: the start's, else 2.")
    ] = None,
    init: Annotated[
        str | None, Option(metavar="START", help='k-means++, first, random, uniform, or centres: "1,1; 2,1".')
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The seed of a random start.")] = 0,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write .html, .pdf or .gif, and open nothing.")
    ] = None,
    text: Annotated[bool, Option("--text", help="Print the round table, and open nothing.")] = False,
    list_presets: Annotated[bool, Option("--list", help="List the presets.")] = False,
    pyodide_url: Annotated[
        str | None, Option(metavar="URL", help="Where the page finds Pyodide, instead of its public CDN.")
    ] = None,
    columns: Annotated[
        list[str] | None, Option(metavar="A,B", help="Cluster on exactly these columns.")
    ] = None,
    exclude: Annotated[list[str] | None, Option(metavar="A,B", help="Leave these columns out.")] = None,
    scale: Annotated[str | None, Option(metavar="HOW", help="standard, none, robust or log.")] = None,
    missing: Annotated[
        str | None, Option(metavar="HOW", help="For empty cells: median, drop or error.")
    ] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Step through k-means in the browser, change it, and write it yourself."""
    from centra import explainer

    if list_presets:
        return _print_presets()
    if sum(given is not None for given in (file, preset, points)) > 1:
        raise ValueError("give only one of FILE, --preset and --points")
    if out is not None:
        explainer.check_output(out)
        if file is not None:
            check_not_input(out, file)
    chosen = {"columns": columns, "exclude": exclude, "scale": scale, "missing": missing}
    explanation = explainer.explain(
        file if points is None else _typed(points),
        k,
        preset=preset,
        init=_typed(init) if init and re.search(r"\d", init) else init,
        random_state=seed,
        pyodide_url=pyodide_url,
        **{name: value for name, value in chosen.items() if value} | reading,
    )
    _deliver(explanation, out, text)


def _typed(points: str) -> list[str]:
    return re.split(r"[;\n]", points)


def _print_presets() -> None:
    from centra.explainer.inputs.presets import PRESETS, preset_scene

    for name in PRESETS:
        print(f"{name:<18} {preset_scene(name).teaches}")


def _deliver(explanation: "Explanation", out: Path | None, text: bool) -> None:
    for decision in explanation.decisions:
        tell("note", decision)
    for warning in explanation.warnings:
        tell("warning", warning)
    if text:
        print(explanation)
    if out is not None:
        explanation.save(out)
        tell("wrote", str(out))
    elif not text:
        _open_in_browser(explanation)


def _open_in_browser(explanation: "Explanation") -> None:
    import tempfile
    import webbrowser

    # The folder is private to this user, and outlives the command because the browser reads it later.
    page = Path(tempfile.mkdtemp(prefix="centra-")) / "k-means.html"
    explanation.save(page)
    tell("wrote", str(page))
    if not webbrowser.open(page.as_uri()):
        tell("note", "No browser was found. Open that file yourself, or pass --text for the round table.")
