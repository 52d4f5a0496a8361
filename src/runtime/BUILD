load("//tools/bazel:joined.bzl", "joined_library")

joined_library(
    name = "runtime",
    srcs = [
        "cache_file.cc",
        "context.cc",
        "settings.cc",
        "team.cc",
        "workers.cc",
    ],
    hdrs = [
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
        "settings.h",
        "storage.h",
        "team.h",
        "workers.h",
    ],
    copts = ["-fopenmp"],
    visibility = [
        "//:tests_and_tools",
        "//src:__subpackages__",
    ],
    deps = ["@env//:openmp"],
)

exports_files(["host_device.h"])
