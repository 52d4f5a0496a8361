package(default_visibility = [
    "//:tests_and_tools",
    "//src/audit:__pkg__",
    "//src/boost:__pkg__",
    "//src/c_api:__pkg__",
    "//src/tree:__pkg__",
    "//src/updater:__pkg__",
])

cc_library(
    name = "ubjson_writer",
    hdrs = ["ubjson_writer.h"],
    visibility = ["//visibility:private"],
)

cc_library(
    name = "hasher",
    srcs = ["hasher.cc"],
    hdrs = ["hasher.h"],
    deps = ["@env//:boost_hash"],
)

cc_library(
    name = "digest",
    srcs = ["digest.cc"],
    hdrs = ["digest.h"],
    deps = [
        ":canonical_node",
        ":hasher",
        ":model",
    ],
)

cc_library(
    name = "model",
    hdrs = ["model.h"],
    deps = [
        "//src/data:schema",
        "//src/objective:loss_settings",
    ],
)

cc_library(
    name = "write_model",
    srcs = ["write_model.cc"],
    hdrs = ["write_model.h"],
    deps = [
        ":dictionary_format",
        ":model",
        ":ubjson_writer",
        "//src/runtime:number_text",
    ],
)

cc_library(
    name = "read_model",
    srcs = ["read_model.cc"],
    hdrs = ["read_model.h"],
    deps = [
        ":dictionary_format",
        ":model",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "@env//:json",
    ],
)

cc_library(
    name = "dictionary_format",
    srcs = ["dictionary_format.cc"],
    hdrs = ["dictionary_format.h"],
    deps = [
        ":ubjson_writer",
        "//src/data:schema",
        "@env//:json",
    ],
)

cc_library(
    name = "canonical_node",
    srcs = ["canonical_node.cc"],
    hdrs = ["canonical_node.h"],
    deps = [":model"],
)

cc_library(
    name = "manifest",
    srcs = ["manifest.cc"],
    hdrs = ["manifest.h"],
    deps = [
        ":model",
        "//src/data:fingerprint",
        "//src/runtime:error",
        "@env//:json",
    ],
)

cc_library(
    name = "run_differences",
    srcs = ["run_differences.cc"],
    hdrs = ["run_differences.h"],
    deps = [
        ":manifest",
        "//src/runtime:error",
    ],
)
