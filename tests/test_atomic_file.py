import os
import stat

import pytest

from centra.atomic_file import check_not_input, writing


def write_half_and_fail(path):
    with writing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt


def test_file_appears_only_once_it_is_whole(tmp_path):
    path = tmp_path / "rows.csv"
    with writing(path) as draft:
        draft.write_text("whole")
        assert not path.exists()
        assert draft.suffix == ".csv"
    assert path.read_text() == "whole"
    assert os.listdir(tmp_path) == ["rows.csv"]


def test_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_half_and_fail(path)
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["rows.csv"]


def test_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    with writing(link) as draft:
        draft.write_text("new")
    assert link.is_symlink()
    assert target.read_text() == "new"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with writing(pipe) as draft:
        assert draft == pipe
    assert pipe.is_fifo()


@pytest.mark.parametrize(("name", "cause"), [(".", "it is a folder"), ("absent/rows.csv", "no folder")])
def test_impossible_place_is_named(tmp_path, name, cause):
    with pytest.raises(ValueError, match=cause):
        write_half_and_fail(tmp_path / name)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_input_is_recognised_under_another_name(tmp_path, link):
    source = tmp_path / "input.csv"
    source.write_text("x")
    link(source, tmp_path / "other.csv")
    with pytest.raises(ValueError, match="it is the input file"):
        check_not_input(tmp_path / "other.csv", source)
