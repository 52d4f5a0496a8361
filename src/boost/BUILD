load("//src:layers.bzl", "later_layers")
load("//tools/bazel:joined.bzl", "joinable_library")

package(default_visibility = later_layers())

joinable_library(
    name = "boost",
    srcs = [
        "early_stopping.cc",
        "evaluator.cc",
        "gradients.cc",
        "inherited_params.cc",
        "known_answers.cc",
        "lacking_params.cc",
        "manifest_builder.cc",
        "open_backend.cc",
        "params.cc",
        "python_text.cc",
        "starting_model.cc",
        "stopping_setting.cc",
        "trainer.cc",
        "tree_builder.cc",
    ],
    hdrs = [
        "early_stopping.h",
        "evaluator.h",
        "gradients.h",
        "inherited_params.h",
        "known_answers.h",
        "lacking_params.h",
        "manifest_builder.h",
        "open_backend.h",
        "params.h",
        "python_text.h",
        "starting_model.h",
        "stopping_setting.h",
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
        "@env//:boost_hash",
    ],
)
