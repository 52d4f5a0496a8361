load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "rules",
    srcs = ["edges_test.cc"],
    deps = ["//src/rules"],
)
