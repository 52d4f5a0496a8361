cc_test(
    name = "invariance_test",
    srcs = ["invariance_test.cc"],
    deps = [
        "//tests/support:backend_test",
        "//tests/support/stages",
    ],
)
