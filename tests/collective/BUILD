load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "collective",
    srcs = ["workers_test.cc"],
    deps = [
        "//src/conformance/stages",
        "//tests/support:backend_test",
    ],
)
