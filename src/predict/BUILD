load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "predict",
    srcs = [
        "flatten.cc",
        "matching_columns.cc",
        "model_margins.cc",
        "predictions.cc",
        "reader_check.cc",
        "starting_margins.cc",
        "tree_mixer.cc",
    ],
    hdrs = [
        "flatten.h",
        "matching_columns.h",
        "model_margins.h",
        "predictions.h",
        "reader_check.h",
        "starting_margins.h",
        "tree_mixer.h",
    ],
    deps = [
        "//src/backend",
        "//src/data",
        "//src/model",
        "//src/numeric",
        "//src/objective",
        "//src/runtime",
        "//src/sketch",
    ],
)
