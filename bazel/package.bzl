"""Makes the built package available to another workspace."""

# The same bits need particular compiler flags, so the project builds itself, with its own Bazel.
_BUILD = """
cp -R "${PYTHONPATH%%:*}/reproboost" python/ && rm python/reproboost/reproboost-check &&
  echo "$REPROBOOST_ENV"
"""

_COMMAND = """#!/bin/sh
export PYTHONPATH="$(dirname "$(realpath "$0")")/python" PYTHONDONTWRITEBYTECODE=1
exec '%s/bin/python' -s -P -m reproboost "$@"
"""

def _reproboost_package(ctx):
    root = ctx.path(Label("//:WORKSPACE")).dirname
    for folder in ["src", "third_party", "tools"]:
        ctx.watch_tree(root.get_child(folder))
    for name in [".bazelrc", "environment.yml"]:
        ctx.watch(root.get_child(name))
    ctx.file("python/.keep")
    ctx.report_progress("Building reproboost, which takes some minutes the first time")
    result = ctx.execute([root.get_child("tools/run"), "sh", "-c", _BUILD], timeout = 7200)
    if result.return_code != 0:
        fail(result.stderr)
    environment = result.stdout.strip()
    ctx.watch(environment + "/.complete")
    ctx.file("reproboost", _COMMAND % environment)
    ctx.template("BUILD", Label("//bazel:package.BUILD"))

reproboost_package = repository_rule(
    implementation = _reproboost_package,
    doc = "Builds reproboost. Its name must be `reproboost_package`.",
    environ = ["REPROBOOST_CACHE", "REPROBOOST_NVCC"],
)
