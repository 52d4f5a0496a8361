package(default_visibility = [
    "//:tests_and_tools",
    "//src:__subpackages__",
])

cc_library(
    name = "array_view",
    hdrs = ["array_view.h"],
    deps = ["//src/runtime:error"],
)

cc_library(
    name = "batch",
    hdrs = ["batch.h"],
    deps = [":array_view"],
)

cc_library(
    name = "batch_reader",
    srcs = ["batch_reader.cc"],
    hdrs = ["batch_reader.h"],
    deps = [
        ":batch",
        "//src/numeric:float_bits",
        "//src/runtime:error",
        "//src/runtime:range",
    ],
)

cc_library(
    name = "dataset",
    srcs = ["dataset.cc"],
    hdrs = ["dataset.h"],
    deps = [
        ":batch",
        ":batch_reader",
        "//src/numeric:fixed_point",
        "//src/runtime:context",
        "//src/runtime:error",
    ],
)
