package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

cc_library(
    name = "stages",
    srcs = [
        "arithmetic_stages.cc",
        "stage.cc",
        "table_stages.cc",
        "tree_stages.cc",
    ],
    hdrs = [
        "arithmetic_stages.h",
        "stage.h",
        "table_stages.h",
        "tree_stages.h",
    ],
    deps = [
        "//src/boost:evaluator",
        "//src/boost:gradients",
        "//src/boost:trainer",
        "//src/model:digest",
        "//tests/support:configurations",
        "//tests/support:outcome",
        "//tests/support/reference",
    ],
)
