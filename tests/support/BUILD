load("//tools/bazel:joined.bzl", "joinable_library")

package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

joinable_library(
    name = "backend_test",
    srcs = [
        "backend_test.cc",
        "faulty_backend.cc",
    ],
    hdrs = [
        "backend_test.h",
        "faulty_backend.h",
    ],
    copts = ["-O1"],
    deps = [
        ":matchers",
        "//src/conformance/implementations",
        "@env//:gtest",
    ],
)

cc_library(
    name = "stock_xgboost",
    srcs = ["stock_xgboost.cc"],
    hdrs = ["stock_xgboost.h"],
    copts = ["-O1"],
    deps = [
        "//src/conformance/problems",
        "@env//:json",
        "@env//:xgboost",
    ],
)

cc_library(
    name = "matchers",
    hdrs = ["matchers.h"],
    deps = [
        "//src/runtime",
        "@env//:gtest",
    ],
)
