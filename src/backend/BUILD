cc_library(
    name = "bins",
    srcs = ["bins.cc"],
    hdrs = ["bins.h"],
    visibility = [
        "//:tests_and_tools",
        "//src/tree:__pkg__",
    ],
    deps = [
        "//src/numeric",
        "//src/runtime",
        "//src/sketch",
    ],
)

cc_library(
    name = "backend",
    srcs = ["value_entries.cc"],
    hdrs = [
        "backend.h",
        "histogram_pool.h",
        "margins.h",
        "predictor.h",
        "probe.h",
        "tiles.h",
        "value_entries.h",
        "workspace.h",
    ],
    visibility = [
        "//:tests_and_tools",
        "//src/audit:__pkg__",
        "//src/backend:__subpackages__",
        "//src/boost:__pkg__",
        "//src/c_api:__pkg__",
        "//src/tree:__pkg__",
        "//src/updater:__pkg__",
    ],
    deps = [
        ":bins",
        "//src/data",
        "//src/numeric",
        "//src/objective",
        "//src/runtime",
        "//src/sketch",
        "//src/tree:arithmetic",
    ],
)
