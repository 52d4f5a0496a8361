load("//tools/bazel:joined.bzl", "joined_library")

# The algorithm as docs/how-it-works.md states it, written for the eye and not for speed. It shares
# the engine's types, its elementary functions, which are checked against libm, and its terms of
# metrics, which are checked against stock XGBoost; nothing else.
package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

joined_library(
    name = "reference",
    srcs = [
        "cuts.cc",
        "evaluation.cc",
        "gradients.cc",
        "losses.cc",
        "sampling.cc",
        "splits.cc",
        "sum.cc",
        "trees.cc",
    ],
    hdrs = ["reference.h"],
    deps = ["//tests/support"],
)
