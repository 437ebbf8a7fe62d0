"""Finding the Dask cluster to run on. centra never starts one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_SECONDS_TO_CONNECT = 5
_SECONDS_FOR_A_WORKER = 30


def _distributed() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise ValueError(f'a cluster needs the dask extra ({error}): pip install "centra[dask]"') from error
    return distributed


def active_client() -> Any:
    distributed = _distributed()
    try:
        return distributed.get_client()
    except ValueError:
        raise ValueError(
            "X is a Dask collection, but no cluster is active; make a distributed.Client first, "
            "or pass X.compute() if it fits in memory"
        ) from None


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """The active client, for a scheduler that has at least one worker."""
    distributed = _distributed()
    if not address.strip():
        raise ValueError("the scheduler's address is empty")  # given none, Dask would start a cluster
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError, TypeError) as error:
        raise ValueError(
            f"cannot reach a Dask scheduler at {address} ({error}); check the address, and that "
            "`dask scheduler` runs there"
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError as error:
            raise ValueError(
                f"the Dask scheduler at {address} has no workers; start one with `dask worker {address}`"
            ) from error
        yield client
