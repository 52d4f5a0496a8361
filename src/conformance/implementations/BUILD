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
    deps = [
        "//src/backend",
        "//src/backend/cpu",
        "//src/backend/cuda",
        "//src/boost",
        "//src/c_api",
        "//src/conformance/emulator",
        "//src/conformance/problems",
        "@env//:openmp",
    ],
)
