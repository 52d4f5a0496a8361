package(default_visibility = ["//:tests_and_tools"])

cc_test(
    name = "cuts_test",
    srcs = ["cuts_test.cc"],
    deps = [
        "//tests/support:backend_test",
        "//tests/support/reference",
    ],
)

cc_test(
    name = "device_sketch_test",
    srcs = ["device_sketch_test.cc"],
    deps = [
        "//src/backend/cpu",
        "//tests/support:backend_test",
        "//tests/support:stock_xgboost",
        "@env//:xgboost",
    ],
)
