load("//tools/bazel:joined.bzl", "joinable_test")

# Stock XGBoost alone.
cc_binary(
    name = "predict",
    testonly = True,
    srcs = ["predict.cc"],
    deps = ["@env//:xgboost"],
)

joinable_test(
    name = "updater",
    srcs = [
        "positions_test.cc",
        "updater_test.cc",
    ],
    data = [
        ":predict",
        "//src/python/reproboost",
    ],
    deps = [
        "//src/conformance/reference",
        "//tests/support:stock_xgboost",
        "@env//:xgboost_as_host",
    ],
)
