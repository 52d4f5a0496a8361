load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

# The generated tables and parameters that the driver and the tests run.
package(default_visibility = later_layers())

cc_library(
    name = "random",
    hdrs = ["random.h"],
)

joinable_library(
    name = "problems",
    srcs = [
        "configurations.cc",
        "generator.cc",
        "outcome.cc",
        "table.cc",
        "thread_workers.cc",
    ],
    hdrs = [
        "configurations.h",
        "generator.h",
        "margin.h",
        "outcome.h",
        "table.h",
        "thread_workers.h",
    ],
    deps = [
        ":random",
        "//src/boost",
        "//src/collective",
        "//src/collective:transports",
        "//src/data",
        "//src/numeric",
        "//src/runtime",
    ],
)
