cc_library(
    name = "rules",
    hdrs = [
        "algorithm.h",
        "category_form.h",
    ],
    visibility = [
        "//:tests_and_tools",
        "//src/audit:__pkg__",
        "//src/boost:__pkg__",
        "//src/c_api:__pkg__",
        "//src/tree:__pkg__",
        "//src/updater:__pkg__",
    ],
    deps = [
        "//src/numeric",
        "//src/runtime",
    ],
)
