load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

# These two use none of XGBoost's C++ symbols, so that they load beside any libxgboost.
cc_library(
    name = "loader",
    srcs = ["loader.cc"],
    hdrs = ["loader.h"],
    linkopts = ["-ldl"],
    deps = [
        "//src/runtime",
        "@env//:xgboost_headers",
    ],
)

cc_library(
    name = "load_at_startup",
    srcs = ["load_at_startup.cc"],
    deps = [":loader"],
    alwayslink = True,
)

joinable_library(
    name = "updater",
    srcs = [
        "host_matrix.cc",
        "host_params.cc",
        "host_tree.cc",
        "updater.cc",
    ],
    hdrs = [
        "host_matrix.h",
        "host_params.h",
        "host_tree.h",
    ],
    deps = [
        ":loader",
        "//src/backend",
        "//src/boost",
        "//src/data",
        "//src/model",
        "//src/rules",
        "//src/runtime",
        "//src/tree",
        "@env//:xgboost_as_host",
    ],
    alwayslink = True,
)
