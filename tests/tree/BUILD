load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "tree",
    srcs = [
        "grower_test.cc",
        "stock_parity_test.cc",
    ],
    deps = [
        "//src/conformance/stages",
        "//tests/support:backend_test",
        "//tests/support:stock_xgboost",
    ],
)
