package(default_visibility = ["//:tests_and_tools"])

exports_files([
    "environment",
    "run",
])

# What tools/run installs: the Python package, with the conformance driver in it.
filegroup(
    name = "package",
    testonly = True,
    srcs = [
        "//src/python/reproboost",
        "//tools/check:reproboost-check",
    ],
)
