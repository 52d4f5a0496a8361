load("//tools/bazel:joined.bzl", "joined_test")
load("//tools/bazel:pytest.bzl", "pytest_test")

joined_test(
    name = "driver_test",
    srcs = [
        "driver_test.cc",
        "references_test.cc",
    ],
    deps = [
        "//tests/support:backend_test",
        "//tools/check:driver",
        "//tools/check:stock_cuts",
    ],
)

pytest_test(
    name = "conformance_test",
    srcs = ["conformance_test.py"],
    data = [
        "//src/runtime:host_device.h",
        "//tools:package",
    ],
    tags = ["python"],
)

pytest_test(
    name = "scripts_test",
    srcs = ["scripts_test.py"],
    data = [
        "//tools:environment",
        "//tools:run",
        "//tools/ci:count_cases.py",
    ],
    tags = ["python"],
)

pytest_test(
    name = "spills_test",
    srcs = ["spills_test.py"],
    data = ["//src/backend/cuda:logs"],
    tags = ["python"],
)

pytest_test(
    name = "bench_test",
    srcs = ["bench_test.py"],
    data = [
        "//:docs",
        "//src/python/reproboost",
        "//tools/bench:scripts",
    ],
    # The peers' workers listen on every interface, so the sandbox leaves them only the loopback.
    tags = [
        "block-network",
        "python",
    ],
)
