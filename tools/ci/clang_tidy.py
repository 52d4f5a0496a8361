"""Runs clang-tidy on every C++ source, or on those named, with the flags that Bazel uses.

CUDA sources are covered through their build for the emulator.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GCC_ONLY_FLAGS = ("-fno-canonical-system-headers", "-Wno-free-nonheap-object", "--param=")
XGBOOST_INTERNALS_FLAG = "-DDMLC_LOG_CUSTOMIZE=1"


def bazel(*arguments: str) -> str:
    quiet = ["--noshow_progress", "--ui_event_filters=-info"]
    return subprocess.check_output(["bazel", *arguments, *quiet], cwd=ROOT, text=True)


def compile_commands() -> dict[str, list[str]]:
    graph = json.loads(bazel("aquery", "--output=jsonproto", 'mnemonic("CppCompile", //...)'))
    commands = {}
    for action in graph["actions"]:
        arguments = [flag for flag in action["arguments"] if not flag.startswith(GCC_ONLY_FLAGS)]
        if XGBOOST_INTERNALS_FLAG in arguments:
            arguments += ["-include", "tools/ci/runtime_vector.h"]
        commands[arguments[arguments.index("-c") + 1]] = arguments
    return commands


def main(patterns: list[str]) -> int:
    bazel("build", "//...")  # For the generated sources.
    output_base = Path(bazel("info", "output_base").strip())
    commands = compile_commands()
    with tempfile.TemporaryDirectory() as name:
        # Bazel prunes its own execution root to what the latest build needed.
        folder = Path(name)
        for entry in ("examples", "src", "tests", "tools", "bazel-out"):
            (folder / entry).symlink_to(ROOT / entry)
        (folder / "external").symlink_to(output_base / "external")
        database = [
            {"directory": name, "file": source, "arguments": arguments}
            for source, arguments in commands.items()
        ]
        (folder / "compile_commands.json").write_text(json.dumps(database))
        options = ["-quiet", "-hide-progress", f"-j={len(os.sched_getaffinity(0))}"]
        configuration = f"-config-file={ROOT / '.clang-tidy'}"
        return subprocess.call(["run-clang-tidy", "-p", name, configuration, *options, *patterns])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
