load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

exports_files([
    "exports.lds",
    "reproboost.h",
])

# For programs that link the shared library, and include <reproboost.h>.
cc_library(
    name = "header",
    hdrs = ["reproboost.h"],
    strip_include_prefix = "/src/c_api",
)

joinable_library(
    name = "c_api",
    srcs = [
        "audit_api.cc",
        "boundary.cc",
        "dataset_api.cc",
        "predict_api.cc",
        "reproboost.cc",
        "training_api.cc",
        "workers_api.cc",
    ],
    hdrs = [
        "boundary.h",
        "dataset_api.h",
        "reproboost.h",
    ],
    deps = [
        "//src/audit",
        "//src/backend",
        "//src/boost",
        "//src/collective",
        "//src/collective:sockets",
        "//src/collective:transports",
        "//src/data",
        "//src/model",
        "//src/numeric",
        "//src/predict",
        "//src/rules",
        "//src/runtime",
        "//src/sketch",
        "//src/updater:loader",
        "@env//:json",
    ],
    alwayslink = True,
)
