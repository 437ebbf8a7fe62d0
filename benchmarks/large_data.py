"""Data beyond memory and beyond one process: memory, time a round, Dask, and the sampled seeding.

`python benchmarks/large_data.py [memory] [cap] [rounds] [dask] [seeding] [full]`. The default leaves out
`cap`, which writes an 8 GB file, and `full`, which lets dask-ml finish and adds seeds and k = 1024.
The memory figures need Linux.
"""

import itertools
import math
import resource
import signal
import statistics
import sys
import tempfile
import threading
import time
import zlib
from pathlib import Path

import numpy as np
import workloads
from harness import in_process, inertia_of, print_table

import centra

sys.path.append(str(Path(__file__).parents[1] / "tests"))
FEATURES, ROUNDS = 384, 4
DASK_SHAPE, DASK_K, DASK_CHUNK = (2_000_000, 25), 100, 250_000
PATIENCE = 6  # dask-ml is stopped once it has taken this many times as long as centra


def write_embeddings(path, gigabytes):
    """float16 rows, each the sum of two token embeddings."""
    tokens, rng = workloads.load("tokens"), np.random.default_rng(0)
    rows = np.lib.format.open_memmap(path, "w+", np.float16, (gigabytes * 2**29 // FEATURES, FEATURES))
    for first in range(0, len(rows), 20_000):
        one, other = rng.integers(len(tokens), size=(2, min(20_000, len(rows) - first)))
        rows[first : first + len(one)] = tokens[one] + tokens[other]
    rows.flush()


def anonymous_megabytes():
    return int(Path("/proc/self/status").read_text().split("RssAnon:")[1].split()[0]) * 1024 / 1e6


def watched_fit(path, k, options, cap):
    """Extra anonymous megabytes at the peak, counted from before centra's first use, and seconds."""
    if cap:
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))  # all private memory, but no mapped file
    before = peak = anonymous_megabytes()
    done = threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.002):
            peak = max(peak, anonymous_megabytes())

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    centra.fit(np.load(path, mmap_mode="r"), k, random_state=0, **options)
    done.set()
    return peak - before, time.perf_counter() - began


def memory_table(path, ks, cap=0):
    options, rows = {"max_iter": ROUNDS}, []
    for k in ks:
        peak, seconds = in_process(watched_fit, path, k, options, cap)
        limit = f"{cap / 1e9:g} GB" if cap else "none"
        rows.append(
            [f"{Path(path).stat().st_size / 2**30:.0f} GiB", k, limit, f"{peak:.0f}", f"{seconds:.1f}"]
        )
    print_table(["float16 file", "k", "cap", "peak extra MB", "seconds"], rows)


def timed_rounds(path, k, how):
    """The median wall and CPU seconds of the rounds after the first, and a checksum of the last labels."""
    X = np.load(path, mmap_mode="r")
    start, options = np.array(X[:k]), {}
    if how != "mapped":
        X, options = X.astype(np.float32), {"memory": float("inf")}
    if how == "unpruned":
        from centra.data.dense.block import DenseBlock

        DenseBlock.rest = lambda block: setattr(block, "memory", None)  # keeps the codes, loses the bounds
    marks = []
    result = centra.fit(
        X,
        k,
        init=start,
        max_iter=ROUNDS,
        tol=0,
        on_round=lambda _: marks.append((time.perf_counter(), time.process_time())),
        **options,
    )
    return np.median(np.diff(marks, axis=0), axis=0), zlib.crc32(result.labels)


def rounds_table(path, ks=(16, 256)):
    rows = []
    for k in ks:
        (mapped, labels), (unpruned, others) = (
            in_process(timed_rounds, path, k, how) for how in ("mapped", "unpruned")
        )
        figures = mapped[0], unpruned[0], *np.divide(mapped, unpruned)
        rows.append([k, *(f"{each:.2f}" for each in figures), labels == others])
    print_table(
        ["k", "mapped, s a round", "in memory, unpruned", "ratio", "in CPU time", "same labels"], rows
    )


def blobs(seed):
    means = np.random.default_rng(0).uniform(-2, 2, (DASK_K, DASK_SHAPE[1]))
    rng = np.random.default_rng([1, seed])
    return means[rng.integers(DASK_K, size=DASK_CHUNK)] + rng.standard_normal((DASK_CHUNK, DASK_SHAPE[1]))


def persisted_blobs(client):
    import dask.array as da
    from distributed import wait

    sizes = ((DASK_CHUNK,) * (DASK_SHAPE[0] // DASK_CHUNK), DASK_SHAPE[1:])
    X = client.persist(da.map_blocks(lambda block_id: blobs(block_id[0]), chunks=sizes, dtype=float))
    wait(X)
    return X


def _give_up(*_):
    raise KeyboardInterrupt


def on_cluster(contender, same_start, patience):
    """Seconds for a fit and its labels, its inertia and the gap to a local fit's; None if out of patience."""
    from cluster_fixture import loopback_cluster

    if contender == "dask-ml":
        from dask_ml.cluster import KMeans
    else:
        KMeans = centra.KMeans
    start = blobs(0)[:DASK_K]
    options = {"random_state": 0} | ({"init": start, "max_iter": 10, "tol": 0} if same_start else {})
    with loopback_cluster(processes=True) as client:
        X = persisted_blobs(client)
        KMeans(DASK_K, init=start, max_iter=1).fit(X).labels_.compute()  # the workers import and compile
        signal.signal(signal.SIGALRM, _give_up)
        signal.alarm(patience)
        try:
            began = time.perf_counter()
            model = KMeans(DASK_K, **options).fit(X)
            model.labels_.compute()
            seconds = time.perf_counter() - began
        except KeyboardInterrupt:
            return None
        signal.alarm(0)
        X = X.compute()
    gap = model.inertia_ / KMeans(DASK_K, **options).fit(X).inertia_ - 1 if contender == "centra" else None
    return seconds, inertia_of(X, model.cluster_centers_), gap


def dask_table(is_patient):
    rows = []
    for name, same_start in [("same start, 10 rounds", True), ("defaults", False)]:
        seconds, inertia, gap = in_process(on_cluster, "centra", same_start, 0)
        patience = 0 if is_patient else math.ceil(PATIENCE * seconds)
        theirs = in_process(on_cluster, "dask-ml", same_start, patience)
        compared = [f"over {patience}", f"over {PATIENCE}", ""]
        if theirs:
            compared = [f"{theirs[0]:.1f}", f"{theirs[0] / seconds:.1f}", f"{inertia / theirs[1]:.4f}"]
        rows.append([name, f"{seconds:.2f}", *compared, f"{abs(gap):g}"])
    print_table(["fit", "centra, s", "dask-ml, s", "times as fast", "inertia ratio", "gap to local"], rows)


def round_costs():
    """A round's milliseconds in all, in tasks and with no work, and a part's bytes each way."""
    import pickle

    from cluster_fixture import loopback_cluster
    from distributed import get_task_stream

    from centra.data.dask import dataset as dask_dataset
    from centra.data.dask.part import Part
    from centra.data.opening import open_dataset

    rows, count = [], 10
    with loopback_cluster(processes=True) as client:
        X = persisted_blobs(client)
        for n_parts in (2, 8, 32):
            dask_dataset.part_edges = lambda *_, n=n_parts: [
                *range(0, len(X), -(-len(X) // n // 512) * 512),
                len(X),
            ]
            data = open_dataset(X, DASK_K)
            centers = data.assign(blobs(0)[:DASK_K]).ledger.means
            with get_task_stream() as stream:
                began = time.perf_counter()
                for _ in range(count):
                    centers = data.assign(centers).ledger.means
                whole = time.perf_counter() - began
            spans = itertools.chain.from_iterable(task["startstops"] for task in stream.data)
            compute = sum(span["stop"] - span["start"] for span in spans if span["action"] == "compute") / 2
            began = time.perf_counter()
            for _ in range(count):
                client.gather(data._on_parts(Part.__sizeof__))
            idle = time.perf_counter() - began
            question = Part.assign, data._asker, centers, centers.copy()
            sent, received = (
                len(pickle.dumps(question)),
                len(pickle.dumps(data._on_parts(*question)[0].result())),
            )
            rows.append(
                [n_parts, *(f"{1e3 * each / count:.0f}" for each in (whole, compute, idle)), sent, received]
            )
    return rows


def seeding_gaps(name, k, n_seeds):
    """Lloyd's mean final inertia from sampled seeds over that from greedy ones, and each one's seconds."""
    from centra.algorithms.seeding.greedy import greedy_seeds
    from centra.algorithms.seeding.sampled import sampled_seeds
    from centra.data.opening import open_dataset

    X, results = workloads.load(name), []
    for seeding in (sampled_seeds, greedy_seeds):
        began = time.perf_counter()
        starts = [X[seeding(open_dataset(X, k), k, np.random.default_rng(seed))] for seed in range(n_seeds)]
        seconds = (time.perf_counter() - began) / n_seeds
        results.append((statistics.mean(centra.fit(X, k, init=start).inertia for start in starts), seconds))
    return results[0][0] / results[1][0], results[0][1], results[1][1]


def seeding_table(is_full):
    rows = []
    for name, k in workloads.STANDARD:
        if k >= 1024 and not is_full:
            continue
        n_seeds = 20 if k < 64 else 3 if is_full and k < 1024 else 1  # with few centres, luck decides more
        ratio, sampled, greedy = in_process(seeding_gaps, name, k, n_seeds)
        rows.append([name, k, n_seeds, f"{ratio - 1:+.2%}", f"{sampled:.2f}", f"{greedy:.2f}"])
    print_table(["data", "k", "seeds", "final inertia against greedy", "sampled, s", "greedy, s"], rows)


def main(parts=("memory", "rounds", "cap", "dask", "seeding")):
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "rows.npy")
        if "memory" in parts or "rounds" in parts:
            write_embeddings(path, 2)
        if "memory" in parts:
            memory_table(path, (16, 1024) if "full" in parts else (16,))
        if "rounds" in parts:
            rounds_table(path)
        if "cap" in parts:
            write_embeddings(path, 8)
            memory_table(path, (256,), cap=2 * 10**9)
    if "dask" in parts:
        dask_table("full" in parts)
        header = ["parts", "round, ms", "compute, ms", "scheduler, ms", "bytes to a part", "bytes from it"]
        print_table(header, in_process(round_costs))
    if "seeding" in parts:
        seeding_table("full" in parts)


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else main()
