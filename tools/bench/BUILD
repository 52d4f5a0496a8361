cc_binary(
    name = "kernels",
    testonly = True,
    srcs = ["kernels.cc"],
    deps = [
        "//src/conformance/problems",
        "@env//:benchmark",
    ],
)

cc_binary(
    name = "scaling",
    testonly = True,
    srcs = ["scaling.cc"],
    deps = ["//src/conformance/problems"],
)

filegroup(
    name = "scripts",
    srcs = glob(["*.py"]),
    visibility = ["//:tests_and_tools"],
)
