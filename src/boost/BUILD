package(default_visibility = [
    "//:tests_and_tools",
    "//src/c_api:__pkg__",
])

cc_library(
    name = "lacking_params",
    srcs = ["lacking_params.cc"],
    hdrs = ["lacking_params.h"],
)

cc_library(
    name = "params",
    srcs = ["params.cc"],
    hdrs = ["params.h"],
    deps = [
        ":lacking_params",
        "//src/objective:loss",
        "//src/runtime:error",
        "//src/runtime:number_text",
        "//src/tree:tree_params",
    ],
)

cc_library(
    name = "trainer",
    srcs = ["trainer.cc"],
    hdrs = ["trainer.h"],
    deps = [
        ":params",
        "//src/backend",
        "//src/model",
        "//src/tree:grower",
    ],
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
