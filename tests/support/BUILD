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
