"""The round table as plain text."""

from itertools import zip_longest

from centra.explainer.textbook.recording import TABLE_HEADINGS, Recording, Round


def round_table(recording: Recording) -> str:
    """The title, a line for each centre in each round, and how the run ended."""
    rows = [TABLE_HEADINGS, *(line for row in recording.rounds for line in row_lines(row))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligns = ["<" if heading == "Centres" else ">" for heading in TABLE_HEADINGS]
    lines = [
        "  ".join(
            f"{cell:{align}{width}}" for cell, align, width in zip(row, aligns, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    scene = recording.scene
    return "\n".join(
        [f"{scene.title}: {recording.summary()}", scene.teaches, "", *lines, "", recording.steps[-1].say]
    )


def row_lines(row: Round) -> list[tuple[str, ...]]:
    """A round's cells, spread over as many lines as it has centres."""
    return list(zip_longest(*(cell.splitlines() for cell in row.cells()), fillvalue=""))
