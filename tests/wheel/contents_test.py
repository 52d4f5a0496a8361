import os
import re
import tarfile
import zipfile
from pathlib import Path

(WHEEL,) = Path(os.environ["DIST"]).glob("*.whl")
(SDIST,) = Path(os.environ["DIST"]).glob("reproboost-*.tar.gz")
with zipfile.ZipFile(WHEEL) as archive:
    FILES = {name: archive.read(name) for name in archive.namelist()}


def test_the_wheel_is_small_and_whole():
    assert WHEEL.stat().st_size < 40_000_000
    assert WHEEL.name.endswith("-py3-none-manylinux_2_28_x86_64.whl")
    assert {Path(name).name for name in FILES} >= {
        *("libreproboost.so", "libreproboost_updater.so", "libreproboost_plugin.so"),
        *("reproboost-check", "reproboost.h", "py.typed", "LICENSE", "NOTICE"),
    }
    assert b".nv_fatbin" in FILES["reproboost/libreproboost.so"]


def test_the_notice_names_each_bundled_library():
    (notice,) = (contents for name, contents in FILES.items() if name.endswith("/NOTICE"))
    bundled = re.findall(r"reproboost\.libs/(lib\w+)", " ".join(FILES))
    assert bundled == ["libgomp"]
    assert b"libgomp" in notice


def test_no_file_has_a_path_of_the_build_machine():
    paths = (*os.environ["BUILD_PATHS"].split(":"), "/execroot/", "/tmp/tmpxft")
    assert [(name, p) for name, own in FILES.items() for p in paths if p.encode() in own] == []


def test_the_sdist_has_what_a_build_needs_and_nothing_built():
    with tarfile.open(SDIST) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names >= {".bazelrc", "WORKSPACE", "environment.yml", "tools/run", "src/c_api/BUILD"}
    assert [name for name in names if name.startswith("bazel-") or name.endswith(".so")] == []
