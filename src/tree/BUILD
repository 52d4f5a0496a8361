package(default_visibility = [
    "//:tests_and_tools",
    "//src/backend:__subpackages__",
    "//src/boost:__pkg__",
])

cc_library(
    name = "split",
    hdrs = ["split.h"],
    deps = [
        "//src/backend:bins",
        "//src/numeric:fixed_point",
        "//src/runtime:bit_set",
    ],
)

cc_library(
    name = "split_scan",
    hdrs = ["split_scan.h"],
    deps = [":split"],
)

cc_library(
    name = "category_scan",
    hdrs = ["category_scan.h"],
    deps = [":split_scan"],
)

cc_library(
    name = "row_sample",
    hdrs = ["row_sample.h"],
    deps = ["//src/numeric:hash"],
)

cc_library(
    name = "constraints",
    srcs = ["constraints.cc"],
    hdrs = ["constraints.h"],
    deps = [
        ":split",
        "//src/runtime:bit_set",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "//src/runtime:settings",
    ],
)

cc_library(
    name = "sampler",
    srcs = ["sampler.cc"],
    hdrs = ["sampler.h"],
    deps = [
        ":row_sample",
        ":tree_params",
        "//src/runtime:bit_set",
    ],
)

cc_library(
    name = "open_node",
    hdrs = ["open_node.h"],
    deps = ["//src/backend:workspace"],
)

cc_library(
    name = "tree_writer",
    srcs = ["tree_writer.cc"],
    hdrs = ["tree_writer.h"],
    deps = [
        ":constraints",
        ":open_node",
        "//src/model",
        "//src/runtime:error",
        "//src/sketch:cuts",
    ],
)

cc_library(
    name = "frontier",
    srcs = ["frontier.cc"],
    hdrs = ["frontier.h"],
    deps = [
        ":open_node",
        ":tree_params",
    ],
)

cc_library(
    name = "split_finder",
    srcs = ["split_finder.cc"],
    hdrs = ["split_finder.h"],
    deps = [
        ":open_node",
        ":tree_params",
        "//src/backend:workspace",
    ],
)

cc_library(
    name = "grower",
    srcs = ["grower.cc"],
    hdrs = ["grower.h"],
    deps = [
        ":constraints",
        ":frontier",
        ":sampler",
        ":split_finder",
        ":tree_params",
        ":tree_writer",
        "//src/backend:workspace",
        "//src/model",
        "//src/runtime:context",
        "//src/runtime:error",
        "//src/sketch:cuts",
    ],
)

cc_library(
    name = "tree_params",
    srcs = ["tree_params.cc"],
    hdrs = ["tree_params.h"],
    deps = [
        ":split",
        "//src/runtime:number_text",
        "//src/runtime:settings",
    ],
)
