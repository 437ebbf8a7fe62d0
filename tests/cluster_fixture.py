"""Dask clusters for tests: on the loopback interface only, with no dashboard."""

from contextlib import contextmanager

import pytest


@contextmanager
def loopback_cluster(*, processes):
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=processes,
            host="127.0.0.1",
            protocol="tcp://",
            dashboard_address=None,
            # Even with no dashboard, the scheduler serves health checks, so that port is pinned too.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as connected,
    ):
        yield connected


@pytest.fixture(scope="module")
def client():
    """Two workers in this process, which start quickly."""
    with loopback_cluster(processes=False) as connected:
        yield connected
