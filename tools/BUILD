package(default_visibility = ["//:tests_and_tools"])

exports_files([
    "environment",
    "find_nvcc",
    "run",
])

# What a wheel holds: the Python package, with the conformance driver in it. All under tests/ is
# test-only and this is not, so Bazel keeps the first out of the second.
filegroup(
    name = "package",
    srcs = [
        "//src/conformance:reproboost-check",
        "//src/python/reproboost",
    ],
)
