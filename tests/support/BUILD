load("//tools/bazel:joined.bzl", "joined_library")

package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

cc_library(
    name = "random",
    hdrs = ["random.h"],
)

# Generated tables, and what else needs no test framework.
joined_library(
    name = "support",
    srcs = [
        "configurations.cc",
        "generator.cc",
        "outcome.cc",
        "table.cc",
        "thread_workers.cc",
    ],
    hdrs = [
        "configurations.h",
        "generator.h",
        "margin.h",
        "outcome.h",
        "table.h",
        "thread_workers.h",
    ],
    deps = [
        ":random",
        "//src/boost",
    ],
)

# The ways to run the engine.
joined_library(
    name = "implementations",
    srcs = [
        "c_api_client.cc",
        "float_modes.cc",
        "implementations.cc",
    ],
    hdrs = [
        "c_api_client.h",
        "float_modes.h",
        "implementations.h",
    ],
    copts = ["-fopenmp"],
    deps = [
        ":support",
        "//src/c_api",
        "//tests/support/emulator",
        "@env//:openmp",
    ],
)

joined_library(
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
        ":implementations",
        ":matchers",
        "@env//:gtest",
    ],
)

cc_library(
    name = "stock_xgboost",
    srcs = ["stock_xgboost.cc"],
    hdrs = ["stock_xgboost.h"],
    copts = ["-O1"],
    deps = [
        ":support",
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
