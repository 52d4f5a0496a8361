"""Dask on 127.0.0.1."""

import contextlib

import dask
import dask.array as da
import distributed
import numpy as np
import pytest

# Dask leaves sockets to the collector when a worker is killed.
dask_warnings = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)


@contextlib.contextmanager
def local_client(workers, **options):
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        # Or the cluster gives up a worker that is slow to start again, or is killed twice in a row.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        distributed.LocalCluster(
            n_workers=workers, threads_per_worker=1, **places, **options
        ) as own,
        own.get_client() as client,
    ):
        yield client


def spread(client, values, sizes):
    """As an array whose blocks lie on one worker after another."""
    workers = sorted(client.nthreads())
    blocks = [
        da.from_delayed(
            client.scatter(block, workers=workers[i % len(workers)], hash=False),
            block.shape,
            block.dtype,
        )
        for i, block in enumerate(np.split(values, np.cumsum(sizes)))
    ]
    return da.concatenate(blocks)
