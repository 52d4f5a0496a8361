load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "boost",
    srcs = [
        "evaluator.cc",
        "gradients.cc",
        "inherited_params.cc",
        "known_answers.cc",
        "lacking_params.cc",
        "manifest_builder.cc",
        "open_backend.cc",
        "params.cc",
        "starting_model.cc",
        "trainer.cc",
        "tree_builder.cc",
    ],
    hdrs = [
        "evaluator.h",
        "gradients.h",
        "inherited_params.h",
        "known_answers.h",
        "lacking_params.h",
        "manifest_builder.h",
        "open_backend.h",
        "params.h",
        "starting_model.h",
        "trainer.h",
        "tree_builder.h",
    ],
    deps = [
        "//src/backend",
        "//src/backend/cpu",
        "//src/backend/cuda",
        "//src/data",
        "//src/model",
        "//src/objective",
        "//src/predict",
        "//src/runtime",
        "//src/sketch",
        "//src/tree",
    ],
)
