load("//tools/bazel:joined.bzl", "joinable_library", "joinable_test")

package(default_testonly = True)

joinable_library(
    name = "targets",
    srcs = [
        "csr.cc",
        "edits.cc",
        "extras.cc",
        "models.cc",
        "params.cc",
        "training.cc",
    ],
    hdrs = [
        "choices.h",
        "edits.h",
        "targets.h",
        "training.h",
    ],
    copts = ["-O1"],
    deps = [
        "//src/c_api",
        "@env//:json",
    ],
)

joinable_test(
    name = "fuzz",
    srcs = ["seeded_test.cc"],
    deps = [
        ":targets",
        "//src/conformance/problems:random",
    ],
)

# An ordinary library, so that it is built and linted without libFuzzer too.
cc_library(
    name = "entry_point",
    srcs = ["entry_point.cc"],
    deps = [":targets"],
    alwayslink = True,
)

# Needs --config=fuzz.
cc_binary(
    name = "fuzzer",
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":entry_point"],
)
