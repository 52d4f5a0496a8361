package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

cc_library(
    name = "random",
    hdrs = ["random.h"],
)

cc_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = ["table.h"],
    deps = [
        ":random",
        "//src/data:dataset",
    ],
)

cc_library(
    name = "margin",
    hdrs = ["margin.h"],
)

cc_library(
    name = "generator",
    srcs = ["generator.cc"],
    hdrs = ["generator.h"],
    deps = [
        ":margin",
        ":table",
    ],
)

cc_library(
    name = "configurations",
    srcs = ["configurations.cc"],
    hdrs = ["configurations.h"],
    deps = [
        ":generator",
        "//src/boost:params",
    ],
)

cc_library(
    name = "outcome",
    srcs = ["outcome.cc"],
    hdrs = ["outcome.h"],
    deps = [
        "//src/model:hasher",
        "//src/numeric:wide_integer",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "implementations",
    srcs = ["implementations.cc"],
    hdrs = ["implementations.h"],
    deps = [
        "//src/backend/cpu",
        "//src/backend/cuda",
        "//src/backend/cuda:interface",
        "//tests/support/emulator:emulated_backend",
        "//tests/support/emulator:scheduler",
    ],
)

cc_library(
    name = "matchers",
    hdrs = ["matchers.h"],
    deps = [
        "//src/runtime:error",
        "@env//:gtest",
    ],
)

cc_library(
    name = "backend_test",
    srcs = ["backend_test.cc"],
    hdrs = ["backend_test.h"],
    deps = [
        ":implementations",
        "@env//:gtest",
    ],
)

cc_library(
    name = "faulty_backend",
    srcs = ["faulty_backend.cc"],
    hdrs = ["faulty_backend.h"],
    deps = ["//src/backend"],
)

cc_library(
    name = "stock_xgboost",
    srcs = ["stock_xgboost.cc"],
    hdrs = ["stock_xgboost.h"],
    deps = [
        ":table",
        "//src/boost:params",
        "//src/model:read_model",
        "//src/sketch:cuts",
        "@env//:json",
        "@env//:xgboost",
    ],
)

cc_library(
    name = "c_api_client",
    srcs = ["c_api_client.cc"],
    hdrs = ["c_api_client.h"],
    deps = [
        ":table",
        "//src/c_api",
    ],
)

cc_library(
    name = "float_modes",
    srcs = ["float_modes.cc"],
    hdrs = ["float_modes.h"],
    copts = ["-fopenmp"],
    deps = ["@env//:openmp"],
)

cc_library(
    name = "thread_workers",
    srcs = ["thread_workers.cc"],
    hdrs = ["thread_workers.h"],
    deps = ["//src/runtime:workers"],
)
