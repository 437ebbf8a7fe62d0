import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sample_tables import MEASUREMENTS, PENGUINS, customers

from centra import Clustering, fit, load, model_file, segment

# Written by `centra fit examples/penguins.csv -k 3 --model ...`; it must load for as long as version 1 does.
VERSION_1 = Path(__file__).parent / "penguins-v1.npz"


def test_version_1_file_still_loads_and_predicts():
    model = load(VERSION_1)
    rows = pd.read_csv(PENGUINS)[MEASUREMENTS].dropna()
    clusters = rows.groupby(model.predict(rows))
    assert model.features == MEASUREMENTS
    assert clusters.size().tolist() == model.sizes.tolist() == [132, 123, 87]
    np.testing.assert_allclose(clusters.mean(), model.centers)


def test_plain_clustering_loads_without_polars(tmp_path):
    clustering = fit(customers().to_numpy(), 3, random_state=0)
    clustering.save(tmp_path / "model.npz")
    loaded = load(tmp_path / "model.npz")
    assert isinstance(loaded, Clustering)
    np.testing.assert_array_equal(loaded.centers, clustering.centers)
    script = "import sys, centra; centra.load(sys.argv[1]); sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "model.npz"]).returncode == 0


def test_model_keeps_no_rows(tmp_path):
    segments = segment(customers(name=[f"person {i}" for i in range(120)]), 3)
    segments.save(tmp_path / "model.npz")
    assert b"person" not in (tmp_path / "model.npz").read_bytes()
    assert all(len(array) < 120 for array in model_file.read(tmp_path / "model.npz")[0].values())
    with pytest.raises(ValueError, match="keeps no rows"):
        load(tmp_path / "model.npz").write(tmp_path / "rows.csv")


@pytest.mark.parametrize(
    "change",
    [
        lambda arrays, sections: arrays.pop("feature_offset"),
        lambda arrays, sections: arrays.update(feature_spread=np.zeros(4)),
        lambda arrays, sections: arrays.update(feature_fill=np.full(4, np.nan)),
        lambda arrays, sections: arrays.update(feature_low=np.zeros(1)),
        lambda arrays, sections: sections["preparation"].update(scale="other"),
        lambda arrays, sections: sections["segmentation"].update(names=["one"]),
        lambda arrays, sections: sections.pop("clustering"),
    ],
)
def test_model_that_contradicts_itself_is_refused(tmp_path, change):
    arrays, sections = model_file.read(VERSION_1)
    change(arrays, sections)
    model_file.write(tmp_path / "model.npz", arrays, sections)
    with pytest.raises(ValueError, match=r"model\.npz is not a centra model, or is damaged"):
        load(tmp_path / "model.npz")
