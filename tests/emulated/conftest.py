"""Makes `import reproboost` give the package with the emulated library in it."""

import os
import shutil
import sys
from pathlib import Path

PACKAGE = Path(os.environ["TEST_TMPDIR"], "emulated/reproboost")
shutil.copytree("src/python/reproboost", PACKAGE, ignore=shutil.ignore_patterns("*.so"))
shutil.copyfile("tests/emulated/libreproboost.so", PACKAGE / "libreproboost.so")
sys.path.insert(0, str(PACKAGE.parent))
