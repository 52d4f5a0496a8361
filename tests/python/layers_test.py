"""The package's imports run one way."""

import ast
import graphlib
from pathlib import Path

import pytest

import reproboost as rb

PACKAGE = Path(rb.__file__).parent
# Each may import only from itself and from those in the rows before its own.
ORDER = [
    {"_extras", "_pickles"},
    {"_native"},
    {"_data"},
    {"_train"},
    {"_audit", "_names"},
    {"_cli", "_cluster"},
    {"dask", "spark"},
    {"__init__", "__main__"},
]
LEVELS = {layer: level for level, layers in enumerate(ORDER) for layer in layers}
SOURCES = {
    ".".join(("reproboost", *path.relative_to(PACKAGE).with_suffix("").parts)).removesuffix(
        ".__init__"
    ): path.read_text()
    for path in PACKAGE.rglob("*.py")
}


def imports_in(source):
    """Also those inside functions."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "write imports in full"
            paths = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (path if path in SOURCES else node.module for path in paths)


def layer_of(module):
    return [*module.split("."), "__init__"][1]


def against_the_order(module, source):
    own = layer_of(module)
    return [
        name
        for name in imports_in(source)
        if name in SOURCES and layer_of(name) != own and LEVELS[layer_of(name)] >= LEVELS[own]
    ]


def test_no_import_goes_against_the_order():
    assert set(map(layer_of, SOURCES)) == LEVELS.keys()
    found = {module: against_the_order(module, source) for module, source in SOURCES.items()}
    assert {module: names for module, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("module", "source", "expected"),
    [
        ("_data.columns", "from reproboost._train.training import train", "._train.training"),
        ("_native.table", "def f():\n from reproboost._data import columns", "._data.columns"),
        ("_cli.demo", "import reproboost.dask", ".dask"),
        ("_audit.diff", "from reproboost import digest", ""),
    ],
)
def test_one_that_does_is_found(module, source, expected):
    assert against_the_order(f"reproboost.{module}", source) == [f"reproboost{expected}"]


def test_no_modules_import_one_another_in_a_circle():
    graph = {module: set(imports_in(source)) & SOURCES.keys() for module, source in SOURCES.items()}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == SOURCES.keys()


def test_only_the_native_layer_uses_ctypes():
    users = {module for module, source in SOURCES.items() if "ctypes" in imports_in(source)}
    assert set(map(layer_of, users)) == {"_native"}
