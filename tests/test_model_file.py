import io
import json
import zipfile

import numpy as np
import pytest

from centra import model_file

ARRAYS = {"centers": np.arange(6, dtype=np.float32).reshape(2, 3), "sizes": np.array([4, 1])}
SECTIONS = {"clustering": {"inertia": 0.1 + 0.2, "names": ["درآمد", "收入"]}}
HEADER = {"format": "centra-model", "version": 1, "sections": {}}


def archive_of(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def test_round_trip_keeps_values_dtypes_and_the_given_file_name(tmp_path):
    model_file.write(tmp_path / "model", ARRAYS, SECTIONS)
    arrays, sections = model_file.read(tmp_path / "model")
    assert sections == SECTIONS
    assert arrays.keys() == ARRAYS.keys()
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def test_numpy_alone_can_read_the_arrays(tmp_path):
    model_file.write(tmp_path / "model.npz", ARRAYS, SECTIONS)
    with np.load(tmp_path / "model.npz") as stored:
        np.testing.assert_array_equal(stored["centers"], ARRAYS["centers"])


def test_any_cut_or_changed_byte_is_refused_or_harmless(tmp_path):
    path = tmp_path / "model.npz"
    model_file.write(path, ARRAYS, SECTIONS)
    whole = path.read_bytes()
    flipped = (whole[:i] + bytes([whole[i] ^ 0x55]) + whole[i + 1 :] for i in range(len(whole)))
    n_refused = 0
    for damaged in [*flipped, *(whole[:i] for i in range(0, len(whole), 7))]:
        path.write_bytes(damaged)
        try:
            arrays, sections = model_file.read(path)
        except ValueError as error:
            n_refused += "is damaged" in str(error)
            continue
        assert sections == SECTIONS
        assert all(np.array_equal(array, ARRAYS[name]) for name, array in arrays.items())
    assert n_refused > len(whole) / 2


def test_newer_version_asks_for_an_upgrade(tmp_path):
    path = archive_of(tmp_path / "model.npz", {"header.json": json.dumps(HEADER | {"version": 2})})
    with pytest.raises(ValueError, match=r"format 2.*upgrade centra"):
        model_file.read(path)


def test_pickled_array_is_refused(tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    entries = {"header.json": json.dumps(HEADER), "centers.npy": pickled.getvalue()}
    with pytest.raises(ValueError, match="not a centra model"):
        model_file.read(archive_of(tmp_path / "model.npz", entries))


def test_archive_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_UNPACKED_GROWTH", 1000)
    path = archive_of(tmp_path / "model.npz", {"header.json": json.dumps(HEADER) + " " * 10_000})
    with pytest.raises(ValueError, match="would unpack to"):
        model_file.read(path)


def test_other_files_are_named_as_such(tmp_path):
    np.savez(tmp_path / "arrays.npz", x=np.ones(3))
    nested = archive_of(tmp_path / "nested.npz", {"header.json": "[" * 100_000})
    for path in (tmp_path / "arrays.npz", nested):
        with pytest.raises(ValueError, match="not a centra model"):
            model_file.read(path)
    with pytest.raises(ValueError, match="No such file"):
        model_file.read(tmp_path / "absent.npz")
