package(default_visibility = ["//:tests_and_tools"])

cc_test(
    name = "elementary_test",
    srcs = ["elementary_test.cc"],
    deps = [
        "//src/numeric:elementary",
        "@env//:gtest",
    ],
)

cc_test(
    name = "exact_sum_test",
    srcs = ["exact_sum_test.cc"],
    deps = [
        "//tests/support:backend_test",
        "//tests/support:matchers",
        "//tests/support/reference",
    ],
)

cc_test(
    name = "fixed_point_test",
    srcs = ["fixed_point_test.cc"],
    deps = [
        "//src/numeric:grid_rule",
        "//tests/support:random",
        "@env//:gtest",
    ],
)
