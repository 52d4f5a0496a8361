package(default_visibility = ["//:tests_and_tools"])

cc_test(
    name = "grower_test",
    srcs = ["grower_test.cc"],
    deps = [
        "//tests/support:backend_test",
        "//tests/support:matchers",
        "//tests/support/stages",
    ],
)

cc_test(
    name = "stock_parity_test",
    srcs = ["stock_parity_test.cc"],
    deps = [
        "//tests/support:backend_test",
        "//tests/support:stock_xgboost",
        "//tests/support/stages",
    ],
)
