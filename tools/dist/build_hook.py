"""Adds what Bazel compiles to the wheel that hatchling packs."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_FIND_PACKAGE = "import importlib.util as u; print(u.find_spec('reproboost').origin)"


class CompiledFiles(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("there is no editable install; use `tools/run python` in a checkout")
        self._was_built = Path(self.root, "bazel-out").exists()
        self._package = Path(self._run("python", "-P", "-c", _FIND_PACKAGE).strip()).parent
        sources = Path(self.root, "src/python/reproboost")
        for path in sorted(self._package.iterdir()):
            if path.is_file() and not (sources / path.name).exists():
                build_data["force_include"][str(path)] = f"reproboost/{path.name}"
        # Python reaches the library through ctypes, so one wheel serves every version.
        build_data |= {"pure_python": False, "tag": "py3-none-linux_x86_64"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """pip builds in a temporary folder, whose Bazel server and outputs would outlive it."""
        if not self._was_built:
            self._run("bazel", "clean", "--expunge")
            shutil.rmtree(self._package.parents[1])

    def _run(self, *command: str) -> str:
        # pip's own search path is for another Python.
        script = ["env", "-u", "PYTHONPATH", "tools/run"]
        return subprocess.check_output([*script, *command], cwd=self.root, text=True)
