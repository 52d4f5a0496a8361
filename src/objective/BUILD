package(default_visibility = [
    "//:tests_and_tools",
    "//src:__subpackages__",
])

cc_library(
    name = "gradient_job",
    hdrs = ["gradient_job.h"],
    deps = [
        "//src/numeric:fixed_point",
        "//src/runtime:range",
    ],
)

cc_library(
    name = "link",
    hdrs = ["link.h"],
    deps = ["//src/numeric:elementary"],
)

cc_library(
    name = "least_squares",
    hdrs = ["least_squares.h"],
    deps = [
        ":gradient_job",
        "//src/numeric:elementary",
    ],
)

cc_library(
    name = "logistic",
    hdrs = ["logistic.h"],
    deps = [
        ":gradient_job",
        ":link",
    ],
)

cc_library(
    name = "hinge",
    hdrs = ["hinge.h"],
    deps = [":gradient_job"],
)

cc_library(
    name = "log_link",
    hdrs = ["log_link.h"],
    deps = [
        ":gradient_job",
        "//src/numeric:elementary",
    ],
)

cc_library(
    name = "robust",
    hdrs = ["robust.h"],
    deps = [
        ":gradient_job",
        "//src/numeric:elementary",
    ],
)

cc_library(
    name = "softmax",
    hdrs = ["softmax.h"],
    deps = [
        ":gradient_job",
        "//src/numeric:elementary",
    ],
)

cc_library(
    name = "loss",
    hdrs = ["loss.h"],
    deps = [
        ":hinge",
        ":least_squares",
        ":log_link",
        ":logistic",
        ":robust",
        ":softmax",
    ],
)

cc_library(
    name = "intercept",
    srcs = ["intercept.cc"],
    hdrs = ["intercept.h"],
    deps = [
        ":label_quantiles",
        ":objective",
        "//src/data:row_data",
        "//src/numeric:exact_sum",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "term",
    hdrs = ["term.h"],
    deps = [
        ":link",
        ":robust",
    ],
)

cc_library(
    name = "metric",
    srcs = ["metric.cc"],
    hdrs = ["metric.h"],
    deps = [
        ":auc",
        ":objective",
        ":term",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "//src/runtime:settings",
    ],
)

cc_library(
    name = "auc",
    srcs = ["auc.cc"],
    hdrs = ["auc.h"],
    deps = [
        ":curve_points",
        "//src/data:row_data",
        "//src/numeric:elementary",
        "//src/numeric:exact_sum",
        "//src/numeric:fixed_point",
        "//src/runtime:context",
    ],
)

cc_library(
    name = "loss_settings",
    hdrs = ["loss_settings.h"],
)

cc_library(
    name = "objective",
    srcs = ["objective.cc"],
    hdrs = ["objective.h"],
    deps = [
        ":link",
        ":loss",
        ":loss_settings",
        "//src/data:row_data",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "//src/runtime:settings",
    ],
)

cc_library(
    name = "curve_points",
    srcs = ["curve_points.cc"],
    hdrs = ["curve_points.h"],
    deps = [
        "//src/data:row_data",
        "//src/numeric:fixed_point",
        "//src/numeric:wide_integer",
    ],
)

cc_library(
    name = "label_quantiles",
    srcs = ["label_quantiles.cc"],
    hdrs = ["label_quantiles.h"],
    deps = [
        "//src/data:row_data",
        "//src/sketch:host_runs",
        "//src/sketch:joint_distributions",
    ],
)
