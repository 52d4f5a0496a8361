cc_test(
    name = "c_api_test",
    srcs = ["c_api_test.cc"],
    deps = [
        "//src/c_api",
        "//src/model:digest",
        "//tests/support:configurations",
        "//tests/support/reference",
        "@env//:gtest",
    ],
)
