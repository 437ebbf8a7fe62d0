"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft to write to, which takes the place of `path` only if the block ends without an error.

    The draft has the suffix of `path`, for writers that pick their format by it.
    """
    check_writable(path)
    if Path(path).exists() and not Path(path).is_file():  # a pipe or a device must not be replaced
        yield Path(path)
        return
    target = Path(path).resolve()  # a link keeps pointing at the file
    draft = target.with_name(f".centra-{os.urandom(6).hex()}{Path(path).suffix}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)  # before any content, so that a private file stays private
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise if `path` cannot be written, so that a caller can find out before a long computation."""
    target = Path(path)
    if target.is_dir():
        raise ValueError(f"cannot write {path}: it is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError(f"cannot write {path}: it is read-only")
    if target.exists() and not target.is_file():
        return
    folder = target.resolve().parent
    if not folder.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise ValueError(f"cannot write {path}: the folder {folder} is read-only")


def check_not_input(output: str | os.PathLike[str], source: str | os.PathLike[str]) -> None:
    """Raise if writing `output` would destroy `source`, under whatever name or link."""
    if Path(output).is_file() and Path(source).is_file() and Path(output).samefile(source):
        raise ValueError(f"cannot write {output}: it is the input file; choose another name")
    if Path(source).is_dir() and Path(output).resolve().is_relative_to(Path(source).resolve()):
        raise ValueError(
            f"cannot write {output}: it would be among the input's shards; choose another folder"
        )
