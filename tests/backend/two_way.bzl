"""Test code that is compiled both by nvcc and for the emulator."""

load("//tools/bazel:cuda.bzl", "NEEDS_CUDA", "nvcc_objects")
load("//tools/bazel:joined.bzl", "joinable_library")

def two_way_cuda_library(name, srcs, hdrs):
    nvcc_objects(
        name = name + "_objects",
        srcs = srcs,
        hdrs = hdrs + ["//src/backend/cuda:headers"],
        target_compatible_with = NEEDS_CUDA,
        deps = ["//src/backend/cuda:interface", "//src/backend/cuda:platform"],
    )
    joinable_library(
        name = name,
        srcs = srcs,
        objects = [name + "_objects"],
        hdrs = hdrs,
        deps = ["//src/backend/cuda", "//src/conformance/emulator"],
    )
