load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "backend",
    srcs = [
        "histogram_tasks.cc",
        "value_entries.cc",
    ],
    hdrs = [
        "backend.h",
        "gradient_editor_on.h",
        "gradient_margins.h",
        "histogram_pool.h",
        "histogram_tasks.h",
        "level.h",
        "margins.h",
        "probe.h",
        "query_ranker_on.h",
        "risk_sets_on.h",
        "row_passes.h",
        "tree_explorer.h",
        "tree_mix.h",
        "value_entries.h",
        "value_table.h",
        "vector_splits_on.h",
        "vector_work.h",
        "workspace.h",
    ],
    deps = [
        "//src/collective",
        "//src/data",
        "//src/numeric",
        "//src/objective",
        "//src/rules",
        "//src/runtime",
        "//src/sketch",
    ],
)
