load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

# The ways to run the engine.
package(default_visibility = later_layers())

joinable_library(
    name = "implementations",
    srcs = [
        "c_api_client.cc",
        "float_modes.cc",
        "implementations.cc",
    ],
    hdrs = [
        "c_api_client.h",
        "float_modes.h",
        "implementations.h",
    ],
    copts = ["-fopenmp"],
    defines = select({
        "//tools/bazel:without_cuda": ["RB_WITHOUT_CUDA"],
        "//conditions:default": [],
    }),
    deps = [
        "//src/backend",
        "//src/backend/cpu",
        "//src/backend/cuda",
        "//src/boost",
        "//src/c_api",
        "//src/conformance/problems",
        "@env//:openmp",
    ] + select({
        "//tools/bazel:without_cuda": [],
        "//conditions:default": ["//src/conformance/emulator"],
    }),
)
