cc_binary(
    name = "kernels",
    testonly = True,
    srcs = ["kernels.cc"],
    deps = [
        "//tests/support",
        "@env//:benchmark",
    ],
)

filegroup(
    name = "scripts",
    srcs = glob(["*.py"]),
    visibility = ["//:tests_and_tools"],
)
