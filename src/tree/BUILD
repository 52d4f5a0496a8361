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
    ],
)

cc_library(
    name = "split_scan",
    hdrs = ["split_scan.h"],
    deps = [":split"],
)

cc_library(
    name = "split_finder",
    srcs = ["split_finder.cc"],
    hdrs = ["split_finder.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":tree_params",
        "//src/backend:workspace",
    ],
)

cc_library(
    name = "tree_params",
    hdrs = ["tree_params.h"],
    deps = [":split"],
)

cc_library(
    name = "grower",
    srcs = ["grower.cc"],
    hdrs = ["grower.h"],
    deps = [
        ":split_finder",
        ":tree_params",
        "//src/backend:workspace",
        "//src/model",
        "//src/runtime:context",
        "//src/sketch:cuts",
    ],
)
