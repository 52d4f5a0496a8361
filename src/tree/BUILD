load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "tree",
    srcs = [
        "constraints.cc",
        "explored_splits.cc",
        "frontier.cc",
        "grid_chooser.cc",
        "grower.cc",
        "leaf_values.cc",
        "node_splitter.cc",
        "refit.cc",
        "sampler.cc",
        "splits_ahead.cc",
        "tree_writer.cc",
    ],
    hdrs = [
        "constraints.h",
        "explored_splits.h",
        "frontier.h",
        "grid_chooser.h",
        "grower.h",
        "leaf_values.h",
        "node_splitter.h",
        "open_node.h",
        "refit.h",
        "sampler.h",
        "splits_ahead.h",
        "tree_writer.h",
    ],
    deps = [
        "//src/backend",
        "//src/data",
        "//src/model",
        "//src/rules",
        "//src/runtime",
        "//src/sketch",
    ],
)
