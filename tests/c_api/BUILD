load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "c_api",
    srcs = [
        "c_api_test.cc",
        "early_stopping_test.cc",
    ],
    deps = [
        "//src/conformance/implementations",
        "//src/conformance/stages",
    ],
)

# Apart, as it replaces operator new.
joinable_test(
    name = "memory_test",
    srcs = ["memory_test.cc"],
    deps = ["//src/conformance/implementations"],
)
