load("//tools/bazel:joined.bzl", "joined_test")

joined_test(
    name = "c_api",
    srcs = ["c_api_test.cc"],
    deps = [
        "//tests/support:implementations",
        "//tests/support/stages",
    ],
)

# Apart, as it replaces operator new.
joined_test(
    name = "memory_test",
    srcs = ["memory_test.cc"],
    deps = ["//tests/support:implementations"],
)
