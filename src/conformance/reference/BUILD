load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

# The algorithm as docs/how-it-works.md states it, written for the eye and not for speed. It shares
# the engine's types, its elementary functions, which are checked against libm, and its terms of
# metrics, which are checked against stock XGBoost; nothing else.
package(default_visibility = later_layers())

joinable_library(
    name = "reference",
    srcs = [
        "boosting.cc",
        "cuts.cc",
        "evaluation.cc",
        "gradients.cc",
        "keys.cc",
        "losses.cc",
        "ranking.cc",
        "sampling.cc",
        "splits.cc",
        "sum.cc",
        "survival.cc",
        "trees.cc",
        "updates.cc",
    ],
    hdrs = [
        "reference.h",
    ],
    deps = [
        "//src/backend",
        "//src/conformance/problems",
        "//src/model",
        "//src/numeric",
        "//src/predict",
    ],
)
