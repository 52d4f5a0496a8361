load("//src:layers.bzl", "later_layers")
load("//src/backend/cuda:sources.bzl", "CUDA_SOURCES", "SORT_SOURCES")
load("//tools/bazel:cuda.bzl", "NEEDS_CUDA")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "platform",
    srcs = [
        "fiber.cc",
        "runtime.cc",
        "scheduler.cc",
        "stream.cc",
    ],
    hdrs = [
        "cards.h",
        "fiber.h",
        "platform/cub_platform.h",
        "platform/cub_sort_platform.h",
        "platform/cuda_platform.h",
        "scheduler.h",
        "stream.h",
        "usage.h",
    ],
    # Private, as its headers are of another version than the Boost that the library uses.
    implementation_deps = ["@boost_context"],
    includes = ["platform"],
    target_compatible_with = NEEDS_CUDA,
    deps = [
        "//src/conformance/problems:random",
        "//src/runtime",
    ],
)

# The back end's own sources, compiled for the host.
joinable_library(
    name = "emulator",
    srcs = CUDA_SOURCES,
    hdrs = ["emulated_backend.h"],
    apart = SORT_SOURCES,
    textual_hdrs = ["//src/backend/cuda:headers"],
    deps = [
        ":platform",
        "//src/backend/cuda:interface",
    ],
)
