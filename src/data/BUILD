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
    name = "categories",
    srcs = ["categories.cc"],
    hdrs = ["categories.h"],
    deps = [":array_view"],
)

cc_library(
    name = "schema",
    srcs = ["schema.cc"],
    hdrs = ["schema.h"],
    deps = [
        ":categories",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "canonical",
    hdrs = ["canonical.h"],
    deps = [
        ":categories",
        "//src/numeric:float_bits",
    ],
)

cc_library(
    name = "census",
    hdrs = ["census.h"],
)

cc_library(
    name = "batch",
    hdrs = ["batch.h"],
    deps = [
        ":array_view",
        ":census",
    ],
)

cc_library(
    name = "batch_reader",
    srcs = ["batch_reader.cc"],
    hdrs = ["batch_reader.h"],
    deps = [
        ":batch",
        ":canonical",
        ":dense_copy",
        ":schema",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "//src/runtime:range",
    ],
)

cc_library(
    name = "row_data",
    srcs = ["row_data.cc"],
    hdrs = ["row_data.h"],
    deps = [
        ":array_view",
        "//src/numeric:exact_sum",
        "//src/numeric:fixed_point",
        "//src/numeric:joint_sums",
        "//src/runtime:error",
        "//src/runtime:workers",
    ],
)

cc_library(
    name = "row_hash",
    srcs = ["row_hash.cc"],
    hdrs = ["row_hash.h"],
    deps = [
        ":cells",
        ":dataset",
        "//src/numeric:float_bits",
        "//src/numeric:hash",
    ],
)

cc_library(
    name = "dataset",
    srcs = ["dataset.cc"],
    hdrs = ["dataset.h"],
    deps = [
        ":batch",
        ":batch_reader",
        ":canonical",
        ":row_data",
        ":schema",
        "//src/runtime:context",
        "//src/runtime:error",
        "//src/runtime:storage",
    ],
)

cc_library(
    name = "batch_checksum",
    srcs = ["batch_checksum.cc"],
    hdrs = ["batch_checksum.h"],
    deps = [
        ":batch",
        ":batch_reader",
        ":row_data",
        "//src/numeric:hash",
    ],
)

cc_library(
    name = "batch_stream",
    srcs = ["batch_stream.cc"],
    hdrs = ["batch_stream.h"],
    deps = [
        ":batch_checksum",
        ":canonical",
        ":dataset",
        ":disk_batches",
        ":parts",
        "//src/runtime:error",
        "//src/runtime:number_text",
    ],
)

cc_library(
    name = "disk_batches",
    srcs = ["disk_batches.cc"],
    hdrs = ["disk_batches.h"],
    deps = [
        ":batch",
        ":batch_reader",
        "//src/runtime:cache_file",
        "//src/runtime:host_buffer",
    ],
)

cc_library(
    name = "join",
    srcs = ["join.cc"],
    hdrs = ["join.h"],
    deps = [
        ":dataset",
        ":parts",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "//src/runtime:workers",
    ],
)

cc_library(
    name = "parts",
    srcs = ["parts.cc"],
    hdrs = ["parts.h"],
    deps = [
        ":row_data",
        ":schema",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "row_keys",
    srcs = ["row_keys.cc"],
    hdrs = ["row_keys.h"],
    deps = [
        ":dataset",
        "//src/numeric:hash",
        "//src/runtime:context",
        "//src/runtime:workers",
    ],
)

cc_library(
    name = "cells",
    hdrs = ["cells.h"],
    deps = [
        ":schema",
        "//src/numeric:float_bits",
        "//src/numeric:hash",
    ],
)

cc_library(
    name = "fingerprint",
    srcs = ["fingerprint.cc"],
    hdrs = ["fingerprint.h"],
    deps = [
        ":cells",
        ":dataset",
    ],
)

cc_library(
    name = "dense_copy",
    srcs = ["dense_copy.cc"],
    hdrs = ["dense_copy.h"],
    deps = [
        ":batch",
        "//src/runtime:range",
    ],
)
