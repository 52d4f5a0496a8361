load("//tools/bazel:joined.bzl", "joined_test")

joined_test(
    name = "sketch",
    srcs = [
        "cuts_test.cc",
        "device_sketch_test.cc",
    ],
    deps = [
        "//tests/support:backend_test",
        "//tests/support:stock_xgboost",
        "//tests/support/reference",
    ],
)
