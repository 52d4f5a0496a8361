load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "stages",
    srcs = [
        "arithmetic_stages.cc",
        "prediction_stage.cc",
        "stage.cc",
        "table_stages.cc",
        "tree_stages.cc",
    ],
    hdrs = [
        "arithmetic_stages.h",
        "prediction_stage.h",
        "stage.h",
        "table_stages.h",
        "tree_stages.h",
    ],
    deps = [
        "//src/backend",
        "//src/boost",
        "//src/conformance/problems",
        "//src/conformance/reference",
        "//src/model",
        "//src/predict",
        "//src/runtime",
    ],
)
