load("//tools/bazel:joined.bzl", "joined_library")

# What the back ends compile.
cc_library(
    name = "arithmetic",
    hdrs = [
        "category_scan.h",
        "row_sample.h",
        "split.h",
        "split_scan.h",
    ],
    visibility = [
        "//:tests_and_tools",
        "//src/backend:__subpackages__",
    ],
    deps = [
        "//src/backend:bins",
        "//src/numeric",
        "//src/runtime",
    ],
)

# What drives them.
joined_library(
    name = "tree",
    srcs = [
        "constraints.cc",
        "frontier.cc",
        "grower.cc",
        "sampler.cc",
        "split_finder.cc",
        "tree_params.cc",
        "tree_writer.cc",
    ],
    hdrs = [
        "constraints.h",
        "frontier.h",
        "grower.h",
        "open_node.h",
        "sampler.h",
        "split_finder.h",
        "tree_params.h",
        "tree_writer.h",
    ],
    visibility = [
        "//:tests_and_tools",
        "//src/boost:__pkg__",
        "//src/updater:__pkg__",
    ],
    deps = [
        ":arithmetic",
        "//src/backend",
        "//src/model",
        "//src/numeric",
        "//src/rules",
        "//src/runtime",
        "//src/sketch",
    ],
)
