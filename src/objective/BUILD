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
    name = "targets",
    srcs = ["targets.cc"],
    hdrs = ["targets.h"],
    deps = [
        "//src/numeric:exact_sum",
        "//src/runtime:error",
        "//src/runtime:number_text",
    ],
)

cc_library(
    name = "squared_error",
    hdrs = ["squared_error.h"],
    deps = [
        ":gradient_job",
        ":targets",
    ],
)

cc_library(
    name = "logistic",
    srcs = ["logistic.cc"],
    hdrs = ["logistic.h"],
    deps = [
        ":gradient_job",
        ":targets",
        "//src/numeric:elementary",
    ],
)

cc_library(
    name = "softmax",
    srcs = ["softmax.cc"],
    hdrs = ["softmax.h"],
    deps = [
        ":gradient_job",
        ":targets",
        "//src/numeric:elementary",
        "//src/numeric:exact_sum",
    ],
)

cc_library(
    name = "loss",
    hdrs = ["loss.h"],
    deps = [
        ":logistic",
        ":softmax",
        ":squared_error",
    ],
)
