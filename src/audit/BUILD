package(default_visibility = [
    "//:tests_and_tools",
    "//src/c_api:__pkg__",
])

cc_library(
    name = "diff",
    srcs = ["diff.cc"],
    hdrs = ["diff.h"],
    deps = [
        ":tree_differences",
        "//src/model:canonical_node",
        "//src/model:digest",
        "//src/model:run_differences",
        "//src/runtime:error",
        "//src/runtime:number_text",
    ],
)

cc_library(
    name = "tree_differences",
    srcs = ["tree_differences.cc"],
    hdrs = ["tree_differences.h"],
    deps = [
        "//src/model",
        "//src/model:canonical_node",
        "//src/model:run_differences",
        "//src/runtime:error",
        "//src/runtime:number_text",
    ],
)

cc_library(
    name = "verify",
    srcs = ["verify.cc"],
    hdrs = ["verify.h"],
    deps = [
        ":diff",
        "//src/boost:evaluator",
        "//src/boost:trainer",
        "//src/model:digest",
        "//src/runtime:error",
    ],
)
