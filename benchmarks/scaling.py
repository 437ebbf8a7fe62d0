"""What a second thread buys, how much of a round is serial, and how much memory a fit takes."""

import time
import tracemalloc

import harness
import workloads

import centra
from centra.data import local, threads


def _noting_time(function, spent):
    def timed(*args):
        began = time.perf_counter()
        result = function(*args)
        spent.append(time.perf_counter() - began)
        return result

    return timed


def serial_share(X, start):
    """Of rounds 2 to 20 on one thread, the share spent outside the work that threads divide."""
    from centra.data import ledger
    from centra.data.dense.screens import wide

    divided = []
    local.run_in_lanes = _noting_time(threads.run_in_lanes, divided)
    ledger.run_in_parts = wide.run_in_parts = _noting_time(threads.run_in_parts, divided)
    rounds = centra.rounds(X, len(start), init=start, max_iter=20, n_threads=1)
    next(rounds)
    divided.clear()
    seconds, _ = harness.best_time(lambda: sum(1 for _ in rounds), most=1)
    return 1 - sum(divided) / seconds


def measure(name, k):
    X = workloads.load(name)
    start = workloads.start_for(X, k)
    one, two = (
        harness.best_time(
            lambda n=n: centra.fit(X, k, init=start, max_iter=20, tol=0, n_threads=n), seconds=30, most=4
        )[0]
        for n in (1, 2)
    )
    centra.fit(X, k, random_state=0, max_iter=2)
    tracemalloc.start()  # sees all of it: the kernels allocate nothing themselves
    centra.fit(X, k, random_state=0, max_iter=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    share = serial_share(X, start)
    allowed = X.nbytes + 128 * len(X)
    return [f"{one / two:.2f}×", f"{share:.2%}", f"{peak / 1e6:.0f} MB", f"{allowed / 1e6:.0f} MB"]


def main():
    rows = [[f"{name} {k}", *harness.in_process(measure, name, k)] for name, k in workloads.STANDARD]
    harness.print_table(
        ["", "2 threads against 1", "serial share", "extra peak memory", "data + 128 B a row"], rows
    )


if __name__ == "__main__":
    main()
