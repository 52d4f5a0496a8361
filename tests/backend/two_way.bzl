"""Test code that is compiled both by nvcc and for the emulator."""

load("//tools/bazel:cuda.bzl", "cuda_as_cc", "nvcc_objects")

def two_way_cuda_library(name):
    nvcc_objects(
        name = name + "_objects",
        srcs = [name + ".cu"],
        hdrs = [name + ".h", "//src/backend/cuda:headers"],
        deps = ["//src/backend/cuda:interface", "//src/backend/cuda:platform"],
    )
    cuda_as_cc(name = name + "_as_cc", srcs = [name + ".cu"])
    native.cc_library(
        name = name,
        srcs = [name + "_as_cc", name + "_objects"],
        hdrs = [name + ".h"],
        textual_hdrs = [name + ".cu"],
        deps = ["//src/backend/cuda", "//tests/support/emulator:emulated_backend"],
    )
