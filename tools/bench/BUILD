cc_binary(
    name = "kernels",
    testonly = True,
    srcs = ["kernels.cc"],
    deps = [
        "//src/boost:open_backend",
        "//src/boost:recorder",
        "//src/numeric:grid_rule",
        "//tests/support:configurations",
        "@env//:benchmark",
    ],
)

filegroup(
    name = "scripts",
    srcs = glob(["*.py"]),
    visibility = ["//:tests_and_tools"],
)
