load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "numeric",
    srcs = [
        "elementary_test.cc",
        "exact_sum_test.cc",
        "fixed_point_test.cc",
    ],
    deps = [
        "//src/conformance/reference",
        "//tests/support:backend_test",
    ],
)
