# The algorithm as docs/how-it-works.md states it, written for the eye and not for speed. It shares
# the engine's types, and its Exp and Log, which are checked against libm; nothing else.
package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

cc_library(
    name = "reference",
    srcs = [
        "cuts.cc",
        "gradients.cc",
        "sum.cc",
        "trees.cc",
    ],
    hdrs = ["reference.h"],
    deps = [
        "//src/boost:params",
        "//src/model",
        "//src/sketch:cuts",
        "//tests/support:table",
    ],
)
