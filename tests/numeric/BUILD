load("//tools/bazel:joined.bzl", "joined_test")

joined_test(
    name = "numeric",
    srcs = [
        "elementary_test.cc",
        "exact_sum_test.cc",
        "fixed_point_test.cc",
    ],
    deps = [
        "//tests/support:backend_test",
        "//tests/support/reference",
    ],
)
