load("//src:layers.bzl", "later_layers")

package(default_visibility = later_layers())

cc_library(
    name = "numeric",
    srcs = [
        "exact_sum.cc",
    ],
    hdrs = [
        "elementary.h",
        "exact_sum.h",
        "fixed_point.h",
        "float_bits.h",
        "hash.h",
        "wide_integer.h",
    ],
    deps = [
        "//src/runtime",
    ],
)
