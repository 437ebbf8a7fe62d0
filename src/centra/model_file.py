"""The one stored format: an .npz archive of numeric arrays and a JSON header (docs/model-format.md)."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from centra.atomic_file import writing

FORMAT = "centra-model"
VERSION = 1
HEADER = "header.json"
# centra stores entries uncompressed, so only a file that was repacked can unpack to more than its size.
MAX_UNPACKED_GROWTH = 256 * 2**20

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def write(path: str | os.PathLike[str], arrays: dict[str, np.ndarray], sections: dict[str, Any]) -> None:
    """Store numeric `arrays` and JSON `sections`. The same model always gives the same bytes."""
    header = {"format": FORMAT, "version": VERSION, "sections": sections}
    with writing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header, indent=1, default=np.generic.item))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, np.asarray(array), allow_pickle=False)


def read(path: str | os.PathLike[str]) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Return the arrays and sections that `write` stored. Nothing in the file is ever executed."""
    with _open(path) as file:
        with reporting_damage(path):
            archive = zipfile.ZipFile(file)
            _check_unpacked_size(archive, os.fstat(file.fileno()).st_size)
            header = _read_header(archive)
        if header["version"] > VERSION:
            raise ValueError(
                f"{path} has model format {header['version']}, and this centra reads up to {VERSION}; "
                "upgrade centra"
            )
        with reporting_damage(path):
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            return {name[:-4]: _read_array(archive, name) for name in names}, dict(header["sections"])


@contextmanager
def reporting_damage(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn whatever goes wrong while decoding a model into one error that names the file."""
    try:
        yield
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ValueError(f"{path} is not a centra model, or is damaged ({cause})") from error


def _open(path: str | os.PathLike[str]) -> BinaryIO:
    try:
        return open(path, "rb")
    except OSError as error:
        raise ValueError(f"cannot read the model {path}: {error.strerror}") from error


def _check_unpacked_size(archive: zipfile.ZipFile, file_size: int) -> None:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    if unpacked > file_size + MAX_UNPACKED_GROWTH:
        raise ValueError(f"its {file_size:,} bytes would unpack to {unpacked:,}")


def _read_header(archive: zipfile.ZipFile) -> dict[str, Any]:
    if HEADER not in archive.namelist():
        raise KeyError(HEADER)
    header = json.loads(archive.read(HEADER))
    if header["format"] != FORMAT or not isinstance(header["version"], int):
        raise ValueError("its header is another program's")
    return header


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as entry:
        array = np.lib.format.read_array(entry, allow_pickle=False)
        if entry.read(1):  # reaching the end is also what makes zipfile verify the checksum
            raise ValueError(f"{name} is longer than its shape")
    return array
