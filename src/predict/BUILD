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
        "predictor.cc",
        "reader_check.cc",
        "served_columns.cc",
        "starting_margins.cc",
        "stock_intercepts.cc",
        "tree_mixer.cc",
        "unknown_categories.cc",
    ],
    hdrs = [
        "flatten.h",
        "matching_columns.h",
        "model_margins.h",
        "predictions.h",
        "predictor.h",
        "reader_check.h",
        "served_columns.h",
        "starting_margins.h",
        "stock_intercepts.h",
        "tree_mixer.h",
        "unknown_categories.h",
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
