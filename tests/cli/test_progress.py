import io

from centra.cli.progress import showing_progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_terminal_shows_the_step_as_plain_text(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with showing_progress() as show:
        show("reading [bold]a.csv")
    assert "reading [bold]a.csv" in terminal.getvalue()


def test_log_file_gets_no_bar(capsys):
    with showing_progress() as show:
        show("round 1")
    assert capsys.readouterr() == ("", "")
