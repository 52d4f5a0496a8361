load("//tools/bazel:joined.bzl", "joinable_test")
load("//tools/bazel:pytest.bzl", "pytest_test")

joinable_test(
    name = "driver_test",
    srcs = [
        "driver_test.cc",
        "references_test.cc",
    ],
    deps = [
        "//src/conformance:driver",
        "//tests/support:backend_test",
        "//tools/baselines:stock_cuts",
    ],
)

pytest_test(
    name = "command_test",
    srcs = ["command_test.py"],
    data = [
        "//src/runtime:host_device.h",
        "//tools:package",
    ],
    tags = ["python"],
)
