"""Test code that is compiled both by nvcc and for the emulator."""

load("//tools/bazel:cuda.bzl", "nvcc_objects")
load("//tools/bazel:joined.bzl", "joined_library", "joined_source")

def two_way_cuda_library(name, srcs, hdrs):
    joined_source(name = name + "_for_nvcc", srcs = srcs, extension = "cu")
    nvcc_objects(
        name = name + "_objects",
        srcs = [name + "_for_nvcc"],
        hdrs = srcs + hdrs + ["//src/backend/cuda:headers"],
        deps = ["//src/backend/cuda:interface", "//src/backend/cuda:platform"],
    )
    joined_library(
        name = name,
        srcs = srcs,
        apart = [name + "_objects"],
        hdrs = hdrs,
        deps = ["//src/backend/cuda", "//tests/support/emulator"],
    )
