package(default_visibility = [
    "//:tests_and_tools",
    "//src/audit:__pkg__",
    "//src/c_api:__pkg__",
    "//src/updater:__pkg__",
])

cc_library(
    name = "lacking_params",
    srcs = ["lacking_params.cc"],
    hdrs = ["lacking_params.h"],
)

cc_library(
    name = "known_answers",
    srcs = ["known_answers.cc"],
    hdrs = ["known_answers.h"],
    deps = [
        ":trainer",
        "//src/model:digest",
    ],
)

cc_library(
    name = "open_backend",
    srcs = ["open_backend.cc"],
    hdrs = ["open_backend.h"],
    deps = [
        ":known_answers",
        ":params",
        "//src/backend/cpu",
        "//src/backend/cuda",
        "//src/backend/cuda:interface",
    ],
)

cc_library(
    name = "params",
    srcs = ["params.cc"],
    hdrs = ["params.h"],
    deps = [
        ":lacking_params",
        "//src/data:schema",
        "//src/objective",
        "//src/objective:metric",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "//src/runtime:settings",
        "//src/tree:constraints",
        "//src/tree:tree_params",
    ],
)

cc_library(
    name = "starting_model",
    srcs = ["starting_model.cc"],
    hdrs = ["starting_model.h"],
    deps = [
        ":params",
        "//src/data:dataset",
        "//src/model",
        "//src/objective:intercept",
        "//src/runtime:error",
        "//src/runtime:number_text",
    ],
)

cc_library(
    name = "recoder",
    srcs = ["recoder.cc"],
    hdrs = ["recoder.h"],
    deps = [
        "//src/data:schema",
        "//src/model",
    ],
)

cc_library(
    name = "model_margins",
    srcs = ["model_margins.cc"],
    hdrs = ["model_margins.h"],
    deps = [
        ":recoder",
        "//src/backend",
        "//src/model",
        "//src/objective",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "evaluator",
    srcs = ["evaluator.cc"],
    hdrs = ["evaluator.h"],
    deps = [
        ":model_margins",
        ":trainer",
        "//src/numeric:joint_sums",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "gradients",
    srcs = ["gradients.cc"],
    hdrs = ["gradients.h"],
    deps = [
        "//src/backend:workspace",
        "//src/numeric:joint_sums",
        "//src/objective",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "tree_builder",
    srcs = ["tree_builder.cc"],
    hdrs = ["tree_builder.h"],
    deps = [
        ":params",
        "//src/backend",
        "//src/data:row_hash",
        "//src/data:row_keys",
        "//src/tree:grower",
    ],
)

cc_library(
    name = "trainer",
    srcs = ["trainer.cc"],
    hdrs = ["trainer.h"],
    deps = [
        ":gradients",
        ":model_margins",
        ":params",
        ":recoder",
        ":recorder",
        ":starting_model",
        ":tree_builder",
        "//src/backend",
        "//src/model",
        "//src/model:digest",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "recorder",
    srcs = ["recorder.cc"],
    hdrs = ["recorder.h"],
    deps = [
        ":params",
        "//src/backend",
        "//src/model:manifest",
        "//src/model:run_differences",
        "//src/runtime:context",
        "//src/runtime:error",
        "//src/sketch:cuts",
    ],
)
