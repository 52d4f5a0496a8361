load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "sketch",
    srcs = [
        "cuts_test.cc",
        "device_sketch_test.cc",
    ],
    deps = [
        "//src/conformance/reference",
        "//tests/support:backend_test",
        "//tests/support:stock_xgboost",
    ],
)
