load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")
load(":embed.bzl", "embed")

package(default_visibility = later_layers())

embed(
    name = "embedded",
    out = "embedded.cc",
    golden = "golden.txt",
    nvcc = select({
        "//tools/bazel:without_cuda": None,
        "//conditions:default": "@cuda//:nvcc",
    }),
    stock = "stock.txt",
)

joinable_library(
    name = "driver",
    srcs = [
        "baselines.cc",
        "case.cc",
        "driver.cc",
        "options.cc",
        "outside_references.cc",
        "report.cc",
    ],
    hdrs = [
        "baselines.h",
        "case.h",
        "driver.h",
        "embedded.h",
        "options.h",
        "outside_references.h",
        "report.h",
        "result.h",
    ],
    apart = [":embedded.cc"],
    copts = ["-O1"],
    deps = [
        "//src/backend/cpu",
        "//src/boost",
        "//src/conformance/implementations",
        "//src/conformance/problems",
        "//src/conformance/stages",
        "//src/data",
        "//src/model",
        "@env//:cli11",
        "@env//:json",
    ],
)

# With g++ it needs only the C library, so it can be copied to another machine.
cc_binary(
    name = "reproboost-check",
    srcs = ["main.cc"],
    linkopts = select({
        "@env//:clang": [],
        "//conditions:default": [
            "-static-libgcc",
            "-l:libgomp.a",
            "-l:libstdc++.a",
            "-Wl,--as-needed",
        ],
    }),
    deps = [":driver"],
)
