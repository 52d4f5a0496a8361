load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "collective",
    srcs = [
        "packing_test.cc",
        "transports_test.cc",
        "workers_test.cc",
    ],
    deps = [
        "//src/collective:sockets",
        "//src/collective:transports",
        "//src/conformance/stages",
        "//tests/support:backend_test",
        "//tests/support:matchers",
    ],
)
