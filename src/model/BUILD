load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "model",
    srcs = [
        "canonical_node.cc",
        "category_translator.cc",
        "column_summary.cc",
        "dictionary_format.cc",
        "digest.cc",
        "document.cc",
        "hasher.cc",
        "manifest.cc",
        "read_model.cc",
        "read_tree.cc",
        "run_differences.cc",
        "stored_params.cc",
        "unreachable_nodes.cc",
        "write_model.cc",
    ],
    hdrs = [
        "canonical_node.h",
        "category_translator.h",
        "column_summary.h",
        "dictionary_format.h",
        "digest.h",
        "document.h",
        "hasher.h",
        "manifest.h",
        "model.h",
        "read_model.h",
        "read_tree.h",
        "run_differences.h",
        "stored_params.h",
        "ubjson_writer.h",
        "unreachable_nodes.h",
        "write_model.h",
    ],
    deps = [
        "//src/data",
        "//src/runtime",
        "@env//:boost_hash",
        "@env//:json",
    ],
)
