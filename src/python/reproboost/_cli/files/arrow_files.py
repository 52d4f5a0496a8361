"""Parquet files, folders of them, and Feather."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet

from reproboost._cli.files.blocks import Columns, block_rows


def parts_of(folder: Path) -> list[Path]:
    """Without the markers and checksums that Spark and others leave beside them."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return sorted(p for p in paths if not any(n[0] in "._" for n in p.relative_to(folder).parts))


def read_parquet(path: Path) -> Columns:
    """A folder's ``key=value`` subfolders give columns too."""
    if logs := [name for name in ("_delta_log", ".hoodie") if (path / name).is_dir()]:
        raise ValueError(
            f"{logs[0]} says which of the folder's files count; export the table first"
        )
    files = parts_of(path) if path.is_dir() else [path]
    if not files:
        raise ValueError("the folder has no Parquet files")
    schemas = []
    for file in files:
        with _opened(file, path) as opened:
            schemas.append(_decoded(opened.schema_arrow))
    keys = [_keys_of(file.relative_to(path)) for file in files]
    found = [{*_data_names(schema), *own} for schema, own in zip(schemas, keys, strict=True)]
    for file, own in zip(files, found, strict=True):
        if odd := own ^ found[0]:
            raise ValueError(
                f"column {min(odd)!r} is in only one of {files[0].name} and {file.name}"
            )
    try:
        whole = (
            schemas[0]
            if len(files) == 1
            else pa.unify_schemas(schemas, promote_options="permissive")
        )
    except pa.ArrowException as error:
        raise ValueError(f"the files differ in the type of a column: {error}") from error
    stored = _data_names(whole)
    added = [name for name in keys[0] if name not in stored]

    def batches() -> Iterator[pa.Table]:
        for file, own in zip(files, keys, strict=True):
            with _opened(file, path) as opened:
                for batch in opened.iter_batches(block_rows(len(stored)), use_threads=False):
                    cells = [batch[name].cast(whole.field(name).type) for name in stored]
                    cells += [
                        pa.repeat(pa.scalar(own[name], pa.string()), len(batch)) for name in added
                    ]
                    yield pa.table(cells, [*stored, *added])

    return Columns([*stored, *added], _in_blocks(batches))


def read_feather(path: Path) -> Columns:
    with _damage_in("the Feather file"), pa.ipc.open_file(str(path)) as opened:
        schema = _decoded(opened.schema)
    names = _data_names(schema)

    def batches() -> Iterator[pa.Table]:
        with _damage_in("the Feather file"), pa.ipc.open_file(str(path)) as opened:
            for index in range(opened.num_record_batches):
                yield pa.table(opened.get_batch(index)).cast(schema).select(names)

    return Columns(names, _in_blocks(batches))


def _keys_of(relative: Path) -> dict[str, Any]:
    pairs = [part.partition("=") for part in relative.parent.parts if "=" in part]
    return {
        unquote(name): None if text == "__HIVE_DEFAULT_PARTITION__" else unquote(text)
        for name, _, text in pairs
    }


def _decoded(schema: pa.Schema) -> pa.Schema:
    """With one type for texts, however they are stored."""

    def plain(kind: pa.DataType) -> pa.DataType:
        kind = kind.value_type if pa.types.is_dictionary(kind) else kind
        return pa.large_string() if kind in (pa.string(), pa.string_view()) else kind

    return pa.schema([field.with_type(plain(field.type)) for field in schema])


def _data_names(schema: pa.Schema) -> list[str]:
    """Without the row numbers that pandas stores with a frame that was shuffled or filtered."""
    return [name for name in schema.names if not re.fullmatch(r"__index_level_\d+__", name)]


def _in_blocks(batches: Callable[[], Iterator[pa.Table]]) -> Callable[[], Iterator[pa.Table]]:
    """Joins small ones."""

    def blocks() -> Iterator[pa.Table]:
        pending, rows = [], 0
        for batch in batches():
            pending.append(batch)
            if 2 * (rows := rows + len(batch)) >= block_rows(batch.num_columns):
                yield pa.concat_tables(pending)
                pending, rows = [], 0
        if rows:
            yield pa.concat_tables(pending)

    return blocks


@contextmanager
def _damage_in(what: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{what} is damaged: {error}") from error


@contextmanager
def _opened(file: Path, root: Path) -> Iterator[Any]:
    # Spark's times would wrap around after the year 2262 as nanoseconds.
    options = {"coerce_int96_timestamp_unit": "us", "buffer_size": 1 << 16, "pre_buffer": False}
    with (
        _damage_in("the Parquet file" + f" {file.relative_to(root)}" * (file != root)),
        pyarrow.parquet.ParquetFile(pa.OSFile(str(file)), **options) as opened,
    ):
        yield opened
