cc_binary(
    name = "kernel_times",
    srcs = ["kernel_times.cc"],
    copts = ["-O1"],
    deps = [
        "//src/backend/cuda",
        "//src/boost",
        "//src/conformance/emulator",
        "//src/conformance/problems",
        "@env//:cli11",
    ],
)
