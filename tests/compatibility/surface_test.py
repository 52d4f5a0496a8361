"""What programs may rely on. Lines may be added to public_surface.txt, but never changed."""

import argparse
import dataclasses
import inspect
import re
import subprocess
import typing
from pathlib import Path

import xgboost

import reproboost as rb
import reproboost.dask
from reproboost._cli.options import parser

PACKAGE = Path(rb.__file__).parent
PINNED = set(Path(__file__).with_name("public_surface.txt").read_text().splitlines())


def arguments_of(name, function):
    yield name
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if argument.kind >= argument.KEYWORD_ONLY else place
        yield f"{name} {where} {argument.replace(annotation=argument.empty)}"


def matrix_arguments(name):
    """Their keywords are those of the installed XGBoost."""
    lines = list(arguments_of(name, getattr(rb, name)))
    assert lines == list(arguments_of(name, getattr(xgboost, name)))
    yield from (line for line in lines if " keyword " not in line)
    yield f"{name} keyword **arguments"


def python_surface():
    for name in rb.__all__:
        if getattr(rb, name) is getattr(xgboost, name, None):
            continue  # XGBoost's own, which it is for XGBoost to keep.
        if name.endswith("DMatrix"):
            yield from matrix_arguments(name)
        elif name == "XGBRanker":  # The default of verbose is that of the installed XGBoost.
            yield name
            lines = arguments_of(f"{name}.fit", rb.XGBRanker.fit)
            yield from (line for line in lines if "verbose" not in line)
        elif name.startswith("XGB"):  # The rest of them is XGBoost's.
            yield from arguments_of(f"{name}.fit", getattr(rb, name).fit)
        elif name == "collective":  # So is the rest of this module.
            context = rb.collective.CommunicatorContext
            yield from arguments_of(f"{name}.{context.__name__}", context)
        elif name.endswith("Error"):
            yield name
        else:
            yield from arguments_of(name, getattr(rb, name))
    for name in reproboost.dask.__all__:
        found = getattr(reproboost.dask, name)
        if name in ("train", "verify"):
            yield from arguments_of(f"dask.{name}", found)
        elif name.startswith("DaskXGB"):
            yield from arguments_of(f"dask.{name}.fit", found.fit)
        else:  # The arguments are those of the installed XGBoost.
            yield f"dask.{name}"
    yield from (f"Dataset.{name}" for name in vars(rb.Dataset) if not name.startswith("_"))
    for function in (rb.check_certificate, rb.cuts, rb.diff, rb.verify):
        fields = dataclasses.fields(typing.get_type_hints(function)["return"])
        yield from (f"{function.__name__}().{field.name}" for field in fields)


def command_surface():
    (commands,) = (a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    for name, command in {"reproboost": parser(), **commands.choices}.items():
        for action in command._actions:
            required = " required" * action.required
            yield from (f"{name} {f}{required}" for f in action.option_strings or [action.metavar])
    usage = subprocess.check_output(["src/conformance/reproboost-check", "--help"], text=True)
    yield from (f"check {flag}" for flag in re.findall(r"--[a-z-]+", usage))


def c_surface():
    """Whole structures, as a new field would change their size."""
    text = re.sub(r"/\*.*?\*/", "", (PACKAGE / "reproboost.h").read_text(), flags=re.DOTALL)
    yield from re.findall(r"RB_\w+ = \d+|#define RB_\w+ \d+", text)
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    text = re.sub(r"enum \{.*?\}", "enum", text)
    yield from re.findall(r"(?:typedef|RB_API) (?:\{.*?\}|[^;{])+", text)


def surface():
    parts = {"python": python_surface(), "command": command_surface(), "c": c_surface()}
    return {f"{kind}: {line}" for kind, lines in parts.items() for line in lines}


def test_nothing_that_was_released_is_gone():
    assert sorted(PINNED - surface()) == []


def test_nothing_is_public_by_accident():
    assert sorted(surface() - PINNED) == []
    paths = (path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
    named = {path.with_suffix("").as_posix().removesuffix("/__init__") for path in paths}
    assert {name for name in named if "/_" not in f"/{name}"} == {"dask", "spark"}
