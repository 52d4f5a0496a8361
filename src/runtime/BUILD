load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "runtime",
    srcs = [
        "cache_file.cc",
        "context.cc",
        "settings.cc",
        "team.cc",
    ],
    hdrs = [
        "atomics.h",
        "bit_set.h",
        "cache_file.h",
        "context.h",
        "error.h",
        "float_environment.h",
        "host_buffer.h",
        "host_device.h",
        "limits.h",
        "number_text.h",
        "range.h",
        "scratch.h",
        "settings.h",
        "storage.h",
        "team.h",
    ],
    copts = ["-fopenmp"],
    deps = [
        "@env//:openmp",
    ],
)

exports_files(["host_device.h"])
