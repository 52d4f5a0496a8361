"""Times reproboost and its peers in one run. They take turns, each in a process of its own.

Usage: tools/run python tools/bench/bench.py [WORKLOAD...] [--quick] [--threads N...]
"""

import argparse
import os
import pickle
import signal
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from measurement import Measurement, Request
from trainers import TRAINERS
from workloads import HEADLINES, WORKLOADS

Runs = dict[str, list[Measurement]]  # By trainer.

PARTS = ("preparation", "rounds", "total")
LINE = "  {:<32} {:<24} {:<24} {:<24} {:>8} {:>10}"


def packages_folder(name: str) -> str:
    """Installs them on first use."""
    packages = TRAINERS[name].packages
    prefix = Path(os.environ["REPROBOOST_CACHE"], "bench", "_".join(packages))
    if not (prefix / "complete").exists():
        options = ["--quiet", "--no-deps", "--ignore-installed", "--root-user-action=ignore"]
        pip = [sys.executable, "-m", "pip", "install", "--no-warn-script-location", *options]
        subprocess.run([*pip, "--prefix", str(prefix), *packages], check=True)
        (prefix / "complete").touch()
    return sysconfig.get_path("platlib", vars={"platbase": str(prefix)})


def measure(request: Request) -> Measurement | str:
    """Or why there is none."""
    own = [packages_folder(request.trainer)] if TRAINERS[request.trainer].packages else []
    folders = [*own, str(Path(__file__).parent), *sys.path]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}
    if threads := request.params["nthread"]:  # A Dataset takes its threads from OpenMP's default.
        environment["OMP_NUM_THREADS"] = str(threads)
    path = request.folder / "request"
    path.write_bytes(pickle.dumps(request))
    command = [sys.executable, "-c", "import measurement; measurement.main()", str(path)]
    ended = subprocess.run(command, env=environment, check=False)
    if ended.returncode == -signal.SIGALRM:
        return f"was stopped after {request.limit} s"
    if ended.returncode != 0:
        return "failed, with the error above"
    answer: Measurement = pickle.loads(path.read_bytes())
    return answer


def compare(options: argparse.Namespace, workload_name: str, threads: int) -> Runs:
    workload = WORKLOADS[workload_name]
    scale, rounds = (options.scale / 10, 20) if options.quick else (options.scale, options.rounds)
    try:
        tables, small = workload.make(scale), workload.make(0.01)
    except FileNotFoundError as error:
        print(f"\n{workload.title}: skipped, as REPROBOOST_TABLES lacks {error.filename}")
        return {}
    params = {**workload.params, "nthread": threads, "device": options.device}
    runs: Runs = {
        name: []
        for name in options.trainers
        if (workload.is_common or TRAINERS[name].knows_every_task)
        and TRAINERS[name].suits(params, tables[0])
    }
    dropped = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tables").write_bytes(pickle.dumps((tables, small)))
        for repeat in range(options.repeats):
            for name in contenders(runs) if repeat else list(runs):
                way = runs[name][0].way if repeat else None
                limit = 0 if repeat or name == next(iter(runs)) else options.limit
                request = Request(name, params, rounds, Path(folder), options.on_device, way, limit)
                if isinstance(found := measure(request), Measurement):
                    runs[name].append(found)
                elif name == options.trainers[0]:
                    sys.exit(f"{name} {found}")
                else:
                    dropped.append(f"  {name} {found}")
                    del runs[name]
    print(
        f"\n{workload.title}: {len(tables[0][1]):,} rows, {rounds} rounds, "
        f"{threads or 'default'} thread(s)"
    )
    report(runs)
    for line in dropped:
        print(line, flush=True)
    return runs


def contenders(runs: Runs) -> list[str]:
    """The first trainer, and the peers that another run could show to be the fastest."""
    first, *peers = runs
    best = min((runs[name][0].total for name in peers), default=0)
    return [first, *(name for name in peers if runs[name][0].total <= 1.25 * best)]


def median(runs: Sequence[Measurement], part: str) -> float:
    return float(statistics.median(getattr(run, part) for run in runs))


def spread(runs: Sequence[Measurement], part: str) -> str:
    seconds = [getattr(run, part) for run in runs]
    limits = f" ({min(seconds):.3f}-{max(seconds):.3f})" if len(runs) > 1 else ""
    return f"{median(runs, part):.3f}{limits}"


def report(runs: Runs) -> None:
    print(LINE.format("seconds (range)", *PARTS, "peak MB", "error"))
    for name, own in runs.items():
        figures = f"{median(own, 'megabytes'):.0f}", f"{own[0].error:.5g}"
        print(LINE.format(f"{name}: {own[0].way}", *(spread(own, p) for p in PARTS), *figures))
    first, *peers = runs
    for name in peers:
        ratios = (f"{median(runs[name], part) / median(runs[first], part):.2f}x" for part in PARTS)
        print(LINE.format(f"against {name}", *ratios, "", "").rstrip(), flush=True)


@contextmanager
def busy_neighbours(count: int) -> Iterator[None]:
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()


def cpu_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next(line.split(":")[1].strip() for line in lines if line.startswith("model name"))


def parse_options(cores: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    add("--quick", action="store_true", help="a tenth of the rows, and 20 rounds")
    add("--scale", type=float, default=1, help="a factor on the rows")
    add("--rounds", type=int, default=100)
    add("--repeats", type=int, default=3, help="a peer far behind the fastest runs only once")
    add("--threads", type=int, nargs="+", default=[cores], help="0 leaves it to each library")
    usual = [name for name in TRAINERS if name != "updater"]
    add("--trainers", nargs="+", choices=TRAINERS, default=usual)
    add("--limit", type=int, default=0, metavar="SECONDS", help="stop a peer that takes longer")
    add("--neighbours", type=int, default=0, help="busy processes to run meanwhile")
    add("--plot", type=Path, metavar="FILE", help="draw the times into it")
    add("--device", default="cpu")
    add("--on-device", action="store_true", help="start from CuPy arrays")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(WORKLOADS):
        parser.error(f"there is no workload {unknown.pop()}")
    if options.plot and len(options.threads) > 1:
        parser.error("a plot shows one number of threads")
    return options


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    options = parse_options(cores)
    print(f"{cpu_name()}, {cores} cores", flush=True)
    with busy_neighbours(options.neighbours):
        results = {
            name: compare(options, name, threads)
            for name in options.workloads or HEADLINES
            for threads in options.threads
        }
    if options.plot:
        from plot import draw

        seconds = {
            name: {TRAINERS[peer].title: median(own, "total") for peer, own in runs.items()}
            for name, runs in results.items()
            if runs
        }
        draw(seconds, options.plot)


if __name__ == "__main__":
    main()
