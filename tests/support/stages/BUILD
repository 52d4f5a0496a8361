load("//tools/bazel:joined.bzl", "joined_library")

package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

joined_library(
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
        "//tests/support",
        "//tests/support/reference",
    ],
)
