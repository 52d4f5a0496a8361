load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "objective",
    srcs = [
        "auc.cc",
        "curve_points.cc",
        "intercept.cc",
        "label_passes.cc",
        "label_quantiles.cc",
        "label_range.cc",
        "metric.cc",
        "objective.cc",
    ],
    hdrs = [
        "auc.h",
        "curve.h",
        "curve_points.h",
        "gradient_job.h",
        "hinge.h",
        "intercept.h",
        "label_passes.h",
        "label_quantiles.h",
        "label_range.h",
        "least_squares.h",
        "link.h",
        "log_link.h",
        "logistic.h",
        "loss.h",
        "metric.h",
        "objective.h",
        "robust.h",
        "softmax.h",
        "term.h",
    ],
    deps = [
        "//src/collective",
        "//src/data",
        "//src/numeric",
        "//src/runtime",
        "//src/sketch",
    ],
)
