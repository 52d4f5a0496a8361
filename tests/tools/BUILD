load("//tools/bazel:pytest.bzl", "pytest_test")

pytest_test(
    name = "scripts_test",
    srcs = ["scripts_test.py"],
    data = [
        "//:ci",
        "//:docs",
        "//tools:environment",
        "//tools:run",
        "//tools/ci:count_cases.py",
    ],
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
