load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "data",
    srcs = [
        "batch_checksum.cc",
        "batch_reader.cc",
        "batch_stream.cc",
        "categories.cc",
        "dataset.cc",
        "dense_copy.cc",
        "disk_batches.cc",
        "fingerprint.cc",
        "join.cc",
        "parts.cc",
        "row_data.cc",
        "row_hash.cc",
        "row_keys.cc",
        "schema.cc",
        "wide_values.cc",
    ],
    hdrs = [
        "array_view.h",
        "batch.h",
        "batch_checksum.h",
        "batch_reader.h",
        "batch_stream.h",
        "canonical.h",
        "categories.h",
        "cells.h",
        "census.h",
        "dataset.h",
        "dense_copy.h",
        "disk_batches.h",
        "fingerprint.h",
        "join.h",
        "parts.h",
        "residuals.h",
        "row_data.h",
        "row_hash.h",
        "row_keys.h",
        "schema.h",
        "wide_values.h",
    ],
    deps = [
        "//src/collective",
        "//src/numeric",
        "//src/runtime",
    ],
)
