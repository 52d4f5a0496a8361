"""Adds what Bazel compiles to the wheel that hatchling packs.

REPROBOOST_CONFIG may name one of the configurations in .bazelrc.
"""

import os
import platform
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompiledFiles(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("there is no editable install; use `tools/run python` in a checkout")
        self._was_built = Path(self.root, "bazel-out").exists()
        self._folder = tempfile.TemporaryDirectory()
        package = Path(self._folder.name, "reproboost")
        config = os.environ.get("REPROBOOST_CONFIG")
        options = [f"--config={config}"] if config else []
        self._run("tools/stage", str(package), "//tools:package", *options)
        sources = Path(self.root, "src/python/reproboost")
        for path in sorted(package.iterdir()):
            if path.is_file() and not (sources / path.name).exists():
                build_data["force_include"][str(path)] = f"reproboost/{path.name}"
        # Python reaches the library through ctypes, so one wheel serves every version.
        cpu = "aarch64" if config == "aarch64" else platform.machine()
        build_data |= {"pure_python": False, "tag": f"py3-none-linux_{cpu}"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """pip builds in a temporary folder, whose Bazel server and outputs would outlive it."""
        self._folder.cleanup()
        if not self._was_built:
            self._run("bazel", "clean", "--expunge")

    def _run(self, *command: str) -> None:
        # pip's own search path is for another Python.
        script = ["env", "-u", "PYTHONPATH", "tools/run", "--no-build"]
        subprocess.run([*script, *command], cwd=self.root, check=True)
