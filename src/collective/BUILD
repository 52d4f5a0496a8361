load("//src:layers.bzl", "later_layers")

package(default_visibility = later_layers())

cc_library(
    name = "collective",
    srcs = [
        "workers.cc",
    ],
    hdrs = [
        "joint_sums.h",
        "workers.h",
    ],
    deps = [
        "//src/numeric",
        "//src/runtime",
    ],
)
