"""A file's rows as a Dataset: in memory if they fit, and else on disk."""

import abc
import contextlib
import os
import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reproboost._cli.files.data_file import DataFile
from reproboost._cli.recipe import Recipe, naming
from reproboost._cli.terminal import note
from reproboost._data.batches import Replay
from reproboost._data.dataset import Dataset

# A float64 in its block and in the whole frame, its bins, and room for all else.
_BYTES_PER_CELL = 48
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_limit() -> int:
    """In bytes: the machine's, the container's or the process's, whichever is least."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limit for limit in limits if limit > 0)


class Table(abc.ABC):
    column_count: int
    has_labels: bool
    has_queries: bool

    def __init__(self, file: DataFile, recipe: Recipe, cells: int) -> None:
        self.file, self._cells = file, cells
        self.recipe = recipe
        """With the classes that the file has."""

    @abc.abstractmethod
    def parts(self, objective: str) -> Iterator[dict[str, Any]]:
        """The arguments of Dataset, for each block of rows."""

    @abc.abstractmethod
    def whole(self, objective: str) -> dict[str, Any]:
        """Likewise for all rows."""

    def dataset(self, objective: str, cache: Path | None) -> Dataset:
        """``cache`` is a folder, which puts it on disk whatever its size."""
        if cache is None and self._cells * _BYTES_PER_CELL > memory_limit():
            cache = Path(tempfile.gettempdir())
            note(
                f"{self.file.path} is large, so it is streamed through {cache}; "
                "--cache-dir names another folder"
            )
        with naming(self.file.path):
            if cache is None or self._cells == 0:
                return Dataset(**self.whole(objective))
            return Dataset(
                Replay(lambda: self.parts(objective), cache_prefix=str(cache / "reproboost"))
            )
