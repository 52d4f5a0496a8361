package(default_visibility = [
    "//:tests_and_tools",
    "//src/python/reproboost:__pkg__",
])

exports_files(["exports.lds"])

cc_library(
    name = "c_api",
    srcs = [
        "boundary.cc",
        "boundary.h",
        "reproboost.cc",
    ],
    hdrs = ["reproboost.h"],
    deps = [
        "//src/boost:open_backend",
        "//src/boost:trainer",
        "//src/model:digest",
        "//src/model:read_model",
        "//src/model:write_model",
        "//src/runtime:float_environment",
    ],
    alwayslink = True,
)
