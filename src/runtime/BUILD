load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "runtime",
    srcs = [
        "cache_file.cc",
        "context.cc",
        "cpu_quota.cc",
        "crew.cc",
        "settings.cc",
        "team.cc",
    ],
    hdrs = [
        "atomics.h",
        "bit_set.h",
        "cache_file.h",
        "context.h",
        "cpu_quota.h",
        "crew.h",
        "error.h",
        "float_environment.h",
        "host_buffer.h",
        "host_device.h",
        "limits.h",
        "number_text.h",
        "parallel_sort.h",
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
