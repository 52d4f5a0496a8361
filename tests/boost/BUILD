load("//tools/bazel:joined.bzl", "joinable_test")

joinable_test(
    name = "boost",
    srcs = [
        "bin_cache_test.cc",
        "disk_test.cc",
        "known_answers_test.cc",
        "params_test.cc",
        "python_text_test.cc",
    ],
    deps = [
        "//src/conformance/stages",
        "//tests/support:backend_test",
    ],
)

cc_test(
    name = "fused_build_test",
    srcs = [
        "fused_build_test.cc",
        "//src/backend/cpu:gradient_kernels.cc",
    ],
    copts = [
        "-O3",
        "-ffp-contract=fast",
    ],
    deps = [
        "//src/backend/cpu:kernel_sources",
        "//src/boost",
        "//tests/support:matchers",
    ],
)
