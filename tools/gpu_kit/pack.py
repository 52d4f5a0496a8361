"""Packs what a bare GPU machine needs to check and time the CUDA back end, Python included.

Usage: tools/gpu_kit/pack KIT.tar.xz
"""

import argparse
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np
import peer

import reproboost

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = Path(sys.prefix).resolve()
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
LIMIT_BYTES = 60_000_000
PYTHON_PACKAGES = ("numpy", "scipy")
# Large, and not imported by XGBoost's core.
UNUSED = (
    *("__pycache__", "tests", "test", "*.pyi", "*.a", "site-packages", "config-*"),
    *("ensurepip", "idlelib", "lib2to3", "pydoc_data", "tkinter", "turtledemo"),
    *("_curses*", "_sqlite3*", "_test*.so", "_tkinter*", "readline*"),
    *("cluster", "datasets", "integrate", "interpolate", "io", "ndimage", "odr", "optimize"),
    *("signal", "spatial", "stats", "libreproboost_*.so"),
)


def copy_tree(source: Path, destination: Path) -> None:
    shutil.copytree(source, destination, ignore=shutil.ignore_patterns(*UNUSED))


def copy_file(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, folder / source.name)
    (folder / source.name).chmod(0o755)


def built(*labels: str) -> list[Path]:
    subprocess.run(["bazel", "build", *labels], cwd=ROOT, check=True)
    return [ROOT / "bazel-bin" / label.removeprefix("//").replace(":", "/") for label in labels]


def built_tests() -> list[Path]:
    """The test programs that run on each back end, and so have cases for a real GPU."""
    query = 'attr(deps, "//tests/support:backend_test", kind(cc_test, //tests/...))'
    labels = subprocess.check_output(["bazel", "query", query], cwd=ROOT, text=True).split()
    if not labels:
        raise RuntimeError(f"no test matches {query}")
    return built(*labels)


def add_flights(folder: Path) -> None:
    """As codes, since the kit has no pandas."""
    try:
        (frame, y), _ = runpy.run_path(str(ROOT / "tools/bench/workloads.py"))["WORKLOADS"][
            "flights"
        ].make(1)
    except FileNotFoundError as error:
        print(f"the kit will lack the flights, as REPROBOOST_TABLES lacks {error.filename}")
        return
    texts = frame.select_dtypes("category").columns
    codes = frame.assign(
        **{name: frame[name].cat.codes.where(frame[name].notna()) for name in texts}
    )
    types = ["c" if name in texts else "q" for name in frame]
    np.savez(folder / "flights.npz", x=np.asfortranarray(codes, np.float32), y=y, types=types)


def add_rehearsal(kit: Path, package: Path) -> None:
    """The package once more, with the emulator in the place of the GPU."""
    ignored = shutil.ignore_patterns("*.so", "reproboost-check")
    shutil.copytree(package, kit / "rehearsal/reproboost", ignore=ignored)
    copy_file(built("//tests/emulated:libreproboost.so")[0], kit / "rehearsal/reproboost")


def add_libraries(kit: Path) -> None:
    """Copies whatever the kit's programs load from the environment, which leaves only glibc."""
    programs = [*kit.glob("bin/*"), *kit.glob("tests/*"), *kit.rglob("*.so")]
    listing = subprocess.run(
        ["ldd", *programs],
        env={"LD_LIBRARY_PATH": str(ENVIRONMENT / "lib")},
        capture_output=True,
        text=True,
        check=True,
    )
    copied: dict[Path, str] = {}
    for found in sorted(set(map(Path, re.findall(r"=> (/.+) \(", listing.stdout)))):
        if not found.resolve().is_relative_to(ENVIRONMENT) or (kit / "lib" / found.name).exists():
            continue
        if found.resolve() in copied:
            (kit / "lib" / found.name).symlink_to(copied[found.resolve()])
        else:
            copy_file(found, kit / "lib")
            copied[found.resolve()] = found.name
    # The loader takes a library that it has under one name for its other names too.
    for alias in (ENVIRONMENT / "lib").glob("*.so*"):
        if alias.resolve() in copied and not (kit / "lib" / alias.name).exists():
            (kit / "lib" / alias.name).symlink_to(copied[alias.resolve()])


def assemble(kit: Path, architecture: int | None) -> None:
    library = kit / STANDARD_LIBRARY.relative_to(ENVIRONMENT)
    copy_tree(STANDARD_LIBRARY, library)
    for name in PYTHON_PACKAGES:
        copy_tree(STANDARD_LIBRARY / "site-packages" / name, library / "site-packages" / name)
    package = library / "site-packages/reproboost"
    copy_tree(Path(reproboost.__file__).parent, package)
    copy_file(built("//src/conformance:reproboost-check")[0], package)
    copy_file(ENVIRONMENT / "bin/python", kit / "bin")
    (kit / "bin/reproboost-check").symlink_to(".." / package.relative_to(kit) / "reproboost-check")
    for test in built_tests():
        copy_file(test, kit / "tests")
    copy_file(built("//tools/gpu_kit:kernel_times")[0], kit / "bin")
    add_rehearsal(kit, package)
    scripts = package.parent
    for name in ("bench/workloads", "gpu_kit/card", "gpu_kit/gpu_workloads", "gpu_kit/trials"):
        copy_file(ROOT / f"tools/{name}.py", scripts)
    shutil.copyfile(ROOT / "tools/gpu_kit/cupy_stand_in.py", scripts / "cupy.py")
    commit = subprocess.run(
        ["git", "describe", "--always", "--dirty"], cwd=ROOT, capture_output=True, check=False
    )
    (scripts / "commit.txt").write_bytes(commit.stdout or b"unknown")
    add_flights(scripts)
    copy_file(ROOT / "tools/gpu_kit/run", kit)
    add_libraries(kit)
    programs = [*kit.glob("bin/*"), *kit.glob("tests/*"), *kit.glob("lib/*.so*")]
    programs += library.glob("lib-dynload/*.so")
    files = [path for path in programs if not path.is_symlink()]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)
    peer.install(scripts, architecture)


def members(kit: Path) -> str:
    """Our programs come together. They are mostly the same code, which is then stored once."""

    def is_ours(path: Path) -> bool:
        return path.parent.name in ("tests", "reproboost") or path.name == "kernel_times"

    paths = sorted(kit.rglob("*"), key=lambda path: (not is_ours(path), path))
    return "\n".join(str(path.relative_to(kit.parent)) for path in paths)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("archive", type=Path)
    parser.add_argument(
        "--peer-for",
        type=int,
        default=90,
        metavar="SM",
        help="the card's architecture (default: 90)",
    )
    parser.add_argument(
        "--whole-peer",
        action="store_true",
        help="keep stock's code for every card, in a larger kit",
    )
    options = parser.parse_args()
    archive = options.archive
    if not archive.parent.is_dir():
        parser.error(f"there is no folder {archive.parent}")
    with tempfile.TemporaryDirectory() as folder:
        kit = Path(folder) / "reproboost-gpu-kit"
        assemble(kit, None if options.whole_peer else options.peer_for)
        # Blocks share nothing, so all our programs must fit in the first.
        lzma = "preset=1,mode=normal,depth=4,dict=48MiB"
        filters = f"xz --threads=0 --x86 --lzma2={lzma} --block-size=320MiB"
        packing = ["tar", "-I", filters, "-cf", str(archive.resolve()), "--no-recursion", "-T-"]
        subprocess.run(packing, cwd=folder, input=members(kit), text=True, check=True)
    size = archive.stat().st_size
    print(f"{archive}: {size / 1e6:.1f} MB")
    if size > LIMIT_BYTES and not options.whole_peer:
        print(f"that is over the limit of {LIMIT_BYTES / 1e6:.0f} MB", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
