load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "predict",
    srcs = ["model_margins_test.cc"],
    deps = [
        "//src/conformance/problems",
        "//src/predict",
        "//tests/support:matchers",
    ],
)
