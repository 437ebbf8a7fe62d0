"""The standard workloads: real data, built from packages on first use and kept out of git."""

import gzip
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / ".data"
FASHION = Path(
    "/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz"
)  # Debian's dataset-fashion-mnist
STANDARD = [
    ("pixels", 16),
    ("pixels", 256),
    ("patches", 64),
    ("sift", 256),
    ("sift", 1024),
    ("fashion", 10),
    ("fashion", 256),
    ("tokens", 1024),
]


def _photos():
    from sklearn.datasets import load_sample_images

    return load_sample_images().images


def pixels():
    return np.concatenate([photo.reshape(-1, 3) for photo in _photos()])


def patches():
    return np.lib.stride_tricks.sliding_window_view(_photos()[0].mean(axis=2), (4, 4)).reshape(-1, 16)


def sift():
    import cv2
    import skimage.data

    files = sorted(path for path in Path(skimage.data.data_dir).iterdir() if path.suffix in (".png", ".jpg"))
    greys = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in files]
    greys += [cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) for photo in _photos()]
    detector = cv2.SIFT_create(contrastThreshold=0.01)
    found = [
        detector.detectAndCompute(cv2.resize(grey, None, fx=scale, fy=scale), None)[1]
        for grey in greys
        for scale in (1, 1.7)
    ]
    return np.random.default_rng(0).permutation(np.concatenate([rows for rows in found if rows is not None]))[
        :200_000
    ]


def fashion():
    if not FASHION.exists():
        raise SystemExit("Fashion-MNIST is missing: apt-get install dataset-fashion-mnist")
    return np.frombuffer(gzip.decompress(FASHION.read_bytes()), np.uint8, offset=16).reshape(-1, 784) / 255


def tokens():
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    path = hf_hub_download("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "model.safetensors")
    with safe_open(path, "np") as model:
        table = model.get_tensor("embeddings.word_embeddings.weight")
    return table[np.random.default_rng(0).choice(len(table), 100_000, replace=False)]


def path_of(name):
    path = FOLDER / f"{name}.npy"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        build = {"pixels": pixels, "patches": patches, "sift": sift, "fashion": fashion, "tokens": tokens}[
            name
        ]
        np.save(path, np.ascontiguousarray(build(), np.float32))
    return path


def load(name):
    return np.load(path_of(name))


def start_for(X, k, seed=0):
    """k distinct random rows, the start that every contender is given."""
    rng = np.random.default_rng(seed)
    rows = np.unique(X[rng.choice(len(X), min(4 * k, len(X)), replace=False)], axis=0)
    return rng.permutation(rows)[:k]
