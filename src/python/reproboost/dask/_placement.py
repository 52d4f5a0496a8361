"""Computes the parts of tables, and finds out who holds them."""

import asyncio
from collections import Counter
from dataclasses import replace
from typing import Any

import dask
import distributed

from reproboost._native.library import WorkerError
from reproboost.dask._queries import by_query
from reproboost.dask._shares import Table
from reproboost.dask._survey import survey

POLL_SECONDS = 0.05


async def persisted(client: distributed.Client, tables: list[Table]) -> list[Table]:
    """With futures for parts, which hold whole queries."""
    # In one graph, as they may have a source in common.
    pending = [part for table in tables for part in table.parts if dask.is_dask_collection(part)]
    futures = iter(client.compute(pending))
    tables = [
        replace(
            table, parts=[next(futures) if dask.is_dask_collection(p) else p for p in table.parts]
        )
        for table in tables
    ]
    holders = await holders_of(client, [part for table in tables for part in table.parts])
    probes = [client.submit(dict.__contains__, table.parts[0], "qid") for table in tables]
    have_queries = await fetched(client, probes)
    # Before any task of ours, which Dask could not even unpickle.
    workers = sorted(await client.scheduler.ncores() if any(have_queries) else {*holders.values()})
    await survey(client, workers)
    return [
        replace(table, parts=by_query(client, table.parts, workers)) if has_queries else table
        for table, has_queries in zip(tables, have_queries, strict=True)
    ]


async def fetched(client: distributed.Client, futures: Any) -> Any:
    """A gather that is cancelled as it starts makes every later one on that client fail."""
    return await asyncio.shield(client.gather(futures))


async def shares_of(client: distributed.Client, tables: list[Table]) -> dict[str, list[list[Any]]]:
    """For each worker that holds any parts: its futures of each table."""
    holders = await holders_of(client, [part for table in tables for part in table.parts])
    shares: dict[str, list[list[Any]]] = {}
    for place, table in enumerate(tables):
        for part in table.parts:
            shares.setdefault(holders[part.key], [[] for _ in tables])[place].append(part)
    return shares


async def holders_of(client: distributed.Client, futures: list[Any]) -> dict[Any, str]:
    """One worker for each key. It waits while Dask computes them, again if they were lost."""
    while True:
        for future in futures:
            if future.status == "error":
                await future  # Raises the cause.
            if future.status == "cancelled":
                raise WorkerError(
                    "a part of the data is gone, and Dask cannot compute it again; that happens "
                    "to scattered data when its worker is lost, so let the workers load it"
                )
        if all(future.status == "finished" for future in futures):
            holders = await client.scheduler.who_has(keys=[future.key for future in futures])
            if all(holders.values()):
                break
        await asyncio.sleep(POLL_SECONDS)
    load, chosen = Counter[str](), {}
    for future in futures:
        chosen[future.key] = min(sorted(holders[future.key]), key=load.__getitem__)
        load[chosen[future.key]] += 1
    return chosen
