load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "model",
    srcs = ["column_summary_test.cc"],
    deps = [
        "//src/conformance/problems",
        "//src/model",
        "//tests/support:matchers",
    ],
)
