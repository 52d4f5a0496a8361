"""Runs test files under the environment's pytest."""

load("@env//:paths.bzl", "PYTHON")

_SCRIPT = """#!/bin/sh
export PYTHONPATH="$PWD/src/python:$PWD${{REPROBOOST_PACKAGES:+:$REPROBOOST_PACKAGES}}"
export PYTHONDONTWRITEBYTECODE=1
# No test needs a plugin, and Hypothesis's takes a second of each run.
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
exec '{python}' -m pytest -c pyproject.toml -p no:cacheprovider --basetemp="$TEST_TMPDIR/pytest" \\
  --junitxml="$XML_OUTPUT_FILE" -k "$TESTBRIDGE_TEST_ONLY" {sources} "$@"
"""

def _pytest_test(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    sources = " ".join(["'%s'" % source.short_path for source in ctx.files.srcs])
    ctx.actions.write(script, _SCRIPT.format(python = PYTHON, sources = sources))
    files = ctx.files.srcs + [ctx.file._configuration] + ctx.files.data
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(files))]

pytest_test = rule(
    implementation = _pytest_test,
    test = True,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "srcs": attr.label_list(allow_empty = False, allow_files = [".py"], mandatory = True),
        "_configuration": attr.label(allow_single_file = True, default = "//:pyproject.toml"),
    },
)
