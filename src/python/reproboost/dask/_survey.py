"""What the workers have: the package, and GPUs."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import distributed

from reproboost._cluster.reports import require_package


async def survey(client: distributed.Client, workers: list[str]) -> dict[str, Any]:
    """Requires the package everywhere, and says which GPUs each worker that answers sees."""
    look = _lookout()
    found = await client.run(look, workers=workers, on_error="ignore")
    require_package(
        {
            "the Dask scheduler": (await client.run_on_scheduler(look))[0],
            **{f"the Dask worker {worker}": version for worker, (version, _) in found.items()},
        }
    )
    return {worker: view for worker, (_, view) in found.items()}


def _lookout() -> Callable[[], tuple[str, tuple[str, str | None]]]:
    """An inner function is pickled whole, so it runs where this module is missing."""

    def look() -> tuple[str, tuple[str, str | None]]:
        import importlib
        import os
        import socket

        try:
            importlib.import_module("reproboost.dask")
            version = importlib.import_module("reproboost").__version__
        except Exception as error:
            version = repr(error)
        return version, (socket.gethostname(), os.environ.get("CUDA_VISIBLE_DEVICES"))

    return look


def gpu_of_each(views: dict[str, tuple[str, str | None]]) -> dict[str, int]:
    """Workers that see the same GPUs take one each. Under Dask-CUDA, each sees its own first."""
    taken: Counter[tuple[str, str | None]] = Counter()
    gpus = {}
    for worker, view in sorted(views.items()):
        gpus[worker] = taken[view]
        taken[view] += 1
    return gpus
