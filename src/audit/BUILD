load("//tools/bazel:joined.bzl", "joined_library")

joined_library(
    name = "audit",
    srcs = [
        "diff.cc",
        "tree_differences.cc",
        "verify.cc",
    ],
    hdrs = [
        "diff.h",
        "tree_differences.h",
        "verify.h",
    ],
    visibility = [
        "//:tests_and_tools",
        "//src/c_api:__pkg__",
    ],
    deps = [
        "//src/backend",
        "//src/boost",
        "//src/data",
        "//src/model",
        "//src/rules",
        "//src/runtime",
    ],
)
