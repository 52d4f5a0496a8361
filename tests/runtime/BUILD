load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "runtime",
    srcs = [
        "context_test.cc",
        "cpu_quota_test.cc",
        "crew_test.cc",
    ],
    deps = [
        "//src/runtime",
        "//tests/support:matchers",
    ],
)
