"""Train the coarse codebook of a faiss IVF index with centra. Needs `pip install faiss-cpu`."""

import faiss
import numpy as np
from sklearn.datasets import load_sample_image

import centra

N_LISTS = 256

# The 8 x 8 grey patches of a photo stand in for embeddings.
grey = load_sample_image("china.jpg").mean(axis=2, dtype=np.float32)
patches = np.lib.stride_tricks.sliding_window_view(grey, (8, 8))[::3, ::3].reshape(-1, 64)
patches = np.random.default_rng(0).permutation(patches)
queries, vectors = patches[:200], patches[200:]

codebook = centra.fit(vectors, N_LISTS, random_state=0).centers  # float32, as the vectors are

quantizer = faiss.IndexFlatL2(64)
quantizer.add(codebook)
index = faiss.IndexIVFFlat(quantizer, 64, N_LISTS)  # with a full quantizer, it needs no training
index.add(vectors)
index.nprobe = 8

found, (_, nearest) = index.search(queries, 1)[1], faiss.knn(queries, vectors, 1)
print(f"recall at 1, searching {index.nprobe} of {N_LISTS} lists: {np.mean(found == nearest):.2f}")
