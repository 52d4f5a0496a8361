cc_binary(
    name = "kernels",
    testonly = True,
    srcs = ["kernels.cc"],
    deps = [
        "//src/conformance/problems",
        "@env//:benchmark",
    ],
)

filegroup(
    name = "scripts",
    srcs = glob(["*.py"]),
    visibility = ["//:tests_and_tools"],
)
