package(default_visibility = [
    "//:tests_and_tools",
    "//src/c_api:__pkg__",
    "//src/python/reproboost:__pkg__",
])

# These two use none of XGBoost's C++ symbols, so that they load beside any libxgboost.
cc_library(
    name = "loader",
    srcs = ["loader.cc"],
    hdrs = ["loader.h"],
    linkopts = ["-ldl"],
    deps = [
        "//src/runtime:error",
        "@env//:xgboost_headers",
    ],
)

cc_library(
    name = "load_at_startup",
    srcs = ["load_at_startup.cc"],
    deps = [":loader"],
    alwayslink = True,
)

cc_library(
    name = "updater",
    srcs = [
        "host_matrix.cc",
        "host_matrix.h",
        "host_params.cc",
        "host_params.h",
        "host_tree.cc",
        "host_tree.h",
        "updater.cc",
    ],
    deps = [
        ":loader",
        "//src/boost:open_backend",
        "//src/boost:tree_builder",
        "//src/model",
        "//src/runtime:float_environment",
        "@env//:xgboost_as_host",
    ],
    alwayslink = True,
)
