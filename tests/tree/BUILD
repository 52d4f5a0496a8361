load("//tools/bazel:joined.bzl", "joined_test")

joined_test(
    name = "tree",
    srcs = [
        "grower_test.cc",
        "stock_parity_test.cc",
    ],
    deps = [
        "//tests/support:backend_test",
        "//tests/support:stock_xgboost",
        "//tests/support/stages",
    ],
)
