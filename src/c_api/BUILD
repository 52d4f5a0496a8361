package(default_visibility = [
    "//:tests_and_tools",
    "//src/python/reproboost:__pkg__",
])

exports_files([
    "exports.lds",
    "reproboost.h",
])

# For programs that link the shared library, and include <reproboost.h>.
cc_library(
    name = "header",
    hdrs = ["reproboost.h"],
    strip_include_prefix = "/src/c_api",
)

cc_library(
    name = "c_api",
    srcs = [
        "audit_api.cc",
        "boundary.cc",
        "boundary.h",
        "dataset_api.cc",
        "dataset_api.h",
        "reproboost.cc",
        "training_api.cc",
        "workers_api.cc",
    ],
    hdrs = ["reproboost.h"],
    deps = [
        "//src/audit:diff",
        "//src/audit:verify",
        "//src/boost:evaluator",
        "//src/boost:open_backend",
        "//src/boost:trainer",
        "//src/data:batch_stream",
        "//src/data:join",
        "//src/model:digest",
        "//src/model:read_model",
        "//src/model:write_model",
        "//src/runtime:float_environment",
        "//src/runtime:workers",
        "//src/updater:loader",
        "@env//:json",
    ],
    alwayslink = True,
)
