load("//tools/bazel:joined.bzl", "joined_test")

# Stock XGBoost alone.
cc_binary(
    name = "predict",
    testonly = True,
    srcs = ["predict.cc"],
    deps = ["@env//:xgboost"],
)

joined_test(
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
        "//tests/support:stock_xgboost",
        "//tests/support/reference",
        "@env//:xgboost_as_host",
    ],
)
