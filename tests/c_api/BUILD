cc_test(
    name = "c_api_test",
    srcs = ["c_api_test.cc"],
    deps = [
        "//src/c_api",
        "//src/model:digest",
        "//tests/support:c_api_client",
        "//tests/support:float_modes",
        "//tests/support/reference",
        "//tests/support/stages",
        "@env//:gtest",
    ],
)
