load("//src:layers.bzl", "later_layers")

package(default_visibility = later_layers())

# What the engine sees.
cc_library(
    name = "collective",
    srcs = ["workers.cc"],
    hdrs = [
        "joint_sums.h",
        "transport.h",
        "workers.h",
    ],
    deps = [
        "//src/numeric",
        "//src/runtime",
    ],
)

cc_library(
    name = "transports",
    srcs = [
        "butterfly.cc",
        "frames.cc",
        "packing.cc",
    ],
    hdrs = [
        "butterfly.h",
        "frames.h",
        "packing.h",
    ],
    deps = [
        ":collective",
        "//src/runtime",
    ],
)

cc_library(
    name = "sockets",
    srcs = [
        "links.cc",
        "rendezvous.cc",
    ],
    hdrs = [
        "links.h",
        "rendezvous.h",
    ],
    implementation_deps = ["@env//:boost_asio"],
    deps = [
        ":collective",
        ":transports",
        "//src/runtime",
    ],
)
