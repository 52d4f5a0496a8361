package(default_visibility = [
    "//:tests_and_tools",
    "//src/backend:__subpackages__",
    "//src/boost:__pkg__",
    "//src/c_api:__pkg__",
    "//src/tree:__pkg__",
])

cc_library(
    name = "bins",
    srcs = ["bins.cc"],
    hdrs = ["bins.h"],
    deps = [
        "//src/numeric:float_bits",
        "//src/runtime:error",
        "//src/runtime:range",
        "//src/sketch:cuts",
    ],
)

cc_library(
    name = "histogram_pool",
    hdrs = ["histogram_pool.h"],
    deps = [":workspace"],
)

cc_library(
    name = "probe",
    hdrs = ["probe.h"],
    deps = ["//src/numeric:elementary"],
)

cc_library(
    name = "tiles",
    hdrs = ["tiles.h"],
    deps = ["//src/runtime:range"],
)

cc_library(
    name = "margins",
    hdrs = ["margins.h"],
    deps = [
        "//src/numeric:exact_sum",
        "//src/objective:term",
    ],
)

cc_library(
    name = "predictor",
    hdrs = ["predictor.h"],
    deps = [
        ":margins",
        "//src/data:canonical",
        "//src/runtime:range",
    ],
)

cc_library(
    name = "workspace",
    hdrs = ["workspace.h"],
    deps = [
        ":bins",
        ":margins",
        "//src/data:dataset",
        "//src/numeric:grid_rule",
        "//src/objective:loss",
        "//src/tree:row_sample",
        "//src/tree:split",
    ],
)

cc_library(
    name = "backend",
    hdrs = ["backend.h"],
    deps = [
        ":predictor",
        ":probe",
        ":workspace",
        "//src/data:fingerprint",
        "//src/numeric:exact_sum",
        "//src/numeric:hash",
        "//src/sketch",
    ],
)

cc_library(
    name = "value_entries",
    srcs = ["value_entries.cc"],
    hdrs = ["value_entries.h"],
    deps = [
        ":predictor",
        "//src/data:dataset",
        "//src/runtime:host_buffer",
    ],
)
