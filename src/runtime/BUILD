package(default_visibility = [
    "//:tests_and_tools",
    "//src:__subpackages__",
])

cc_library(
    name = "host_device",
    hdrs = ["host_device.h"],
)

cc_library(
    name = "range",
    hdrs = ["range.h"],
    deps = [":host_device"],
)

cc_library(
    name = "error",
    hdrs = ["error.h"],
)

cc_library(
    name = "number_text",
    hdrs = ["number_text.h"],
)

cc_library(
    name = "host_buffer",
    hdrs = ["host_buffer.h"],
    deps = [":range"],
)

cc_library(
    name = "float_environment",
    hdrs = ["float_environment.h"],
)

cc_library(
    name = "context",
    srcs = ["context.cc"],
    hdrs = ["context.h"],
    copts = ["-fopenmp"],
    deps = [
        ":error",
        ":float_environment",
        ":range",
        "@env//:openmp",
    ],
)

exports_files(["host_device.h"])

cc_library(
    name = "bit_set",
    hdrs = ["bit_set.h"],
    deps = [":range"],
)

cc_library(
    name = "settings",
    srcs = ["settings.cc"],
    hdrs = ["settings.h"],
    deps = [
        ":error",
        ":number_text",
    ],
)

cc_library(
    name = "cache_file",
    srcs = ["cache_file.cc"],
    hdrs = ["cache_file.h"],
    deps = [
        ":error",
        ":host_buffer",
    ],
)

cc_library(
    name = "storage",
    hdrs = ["storage.h"],
    deps = [
        ":cache_file",
        ":host_buffer",
    ],
)

cc_library(
    name = "workers",
    srcs = ["workers.cc"],
    hdrs = ["workers.h"],
    deps = [
        ":error",
        ":range",
        ":settings",
    ],
)
