# Stock XGBoost alone.
cc_binary(
    name = "predict",
    testonly = True,
    srcs = ["predict.cc"],
    deps = ["@env//:xgboost"],
)

cc_test(
    name = "updater_test",
    srcs = ["updater_test.cc"],
    data = [
        ":predict",
        "//src/python/reproboost",
    ],
    deps = [
        "//tests/support:configurations",
        "//tests/support:stock_xgboost",
        "@env//:gtest",
    ],
)

cc_test(
    name = "positions_test",
    srcs = ["positions_test.cc"],
    data = ["//src/python/reproboost"],
    deps = [
        "//tests/support:configurations",
        "//tests/support:stock_xgboost",
        "//tests/support/reference",
        "@env//:gtest",
        "@env//:xgboost_as_host",
    ],
)
