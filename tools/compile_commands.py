"""Writes compile_commands.json, for clangd and clang-tidy, with the flags that Bazel uses.

Usage: tools/run python tools/compile_commands.py

CUDA sources get the command that compiles them for the emulator.
"""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GCC_ONLY_FLAGS = ("-fno-canonical-system-headers", "-Wno-free-nonheap-object")
XGBOOST_INTERNALS_FLAG = "-DDMLC_LOG_CUSTOMIZE=1"


def bazel(*arguments: str) -> str:
    quiet = ["--noshow_progress", "--ui_event_filters=-info"]
    return subprocess.check_output(["bazel", *arguments, *quiet], cwd=ROOT, text=True)


def written_source(compiled: str) -> str | None:
    """A generated source is a stub that includes one CUDA source, or holds nothing to edit."""
    if not compiled.startswith("bazel-out/"):
        return compiled
    stub = re.match(r'#include "(.+\.cu)"', (ROOT / compiled).read_text())
    return stub[1] if stub else None


def entry(arguments: list[str], output_base: str) -> dict[str, object] | None:
    place = arguments.index("-c") + 1
    source = written_source(arguments[place])
    if source is None:
        return None
    # Bazel prunes its execution root to what the latest build needed, so paths go around it.
    flags = [
        f"{output_base}/{flag}" if flag.startswith("external/") else flag
        for flag in arguments[:place]
        if flag not in GCC_ONLY_FLAGS
    ]
    if XGBOOST_INTERNALS_FLAG in flags:
        flags += ["-include", "tools/ci/runtime_vector.h"]
    return {"directory": str(ROOT), "file": source, "arguments": [*flags, "-xc++", source]}


def main() -> None:
    separate = "--define=join_sources=false"
    bazel("build", separate, "--output_groups=compilation_prerequisites_INTERNAL_", "//...")
    output_base = bazel("info", "output_base").strip()
    query = 'mnemonic("CppCompile", //...)'
    actions = json.loads(bazel("aquery", separate, "--output=jsonproto", query))["actions"]
    entries = filter(None, (entry(action["arguments"], output_base) for action in actions))
    by_file = {own["file"]: own for own in entries}
    (ROOT / "compile_commands.json").write_text(json.dumps(list(by_file.values()), indent=1))


if __name__ == "__main__":
    main()
