load("//tools/bazel:cuda.bzl", "NEEDS_CUDA")
load("//tools/bazel:joined.bzl", "joinable_test")
load("//tools/bazel:pytest.bzl", "pytest_test")
load(":two_way.bzl", "two_way_cuda_library")

package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

two_way_cuda_library(
    name = "kernels",
    srcs = [
        "atomic_histogram.cu",
        "device_copy.cu",
    ],
    hdrs = [
        "atomic_histogram.h",
        "device_copy.h",
    ],
)

joinable_test(
    name = "backend",
    srcs = [
        "cpu_paths_test.cc",
        "invariance_test.cc",
        "split_sieve_test.cc",
    ],
    shard_count = 2,
    deps = [
        "//src/conformance/stages",
        "//tests/support:backend_test",
    ] + select({
        "//tools/bazel:without_cuda": [],
        "//conditions:default": [":kernels"],
    }),
)

joinable_test(
    name = "cuda",
    srcs = [
        "budget_test.cc",
        "device_features_test.cc",
        "device_memory_test.cc",
        "emulator_test.cc",
        "explorer_test.cc",
    ],
    shard_count = 2,
    deps = [
        ":kernels",
        "//src/conformance/stages",
        "//tests/support:backend_test",
    ],
)

pytest_test(
    name = "machine_code_test",
    srcs = ["machine_code_test.py"],
    data = [
        "//src/backend/cuda:logs",
        "//src/backend/cuda:objects",
        "@disassembler//:cuobjdump",
        "@disassembler//:nvdisasm",
    ],
    tags = ["python"],
    target_compatible_with = NEEDS_CUDA,
)

# Apart, as it takes Highway's shared library where the kernels take its headers alone.
joinable_test(
    name = "simd_target_test",
    srcs = ["simd_target_test.cc"],
    target_compatible_with = ["@platforms//cpu:x86_64"],
    deps = [
        "//src/backend/cpu:simd_target",
        "@env//:highway_library",
    ],
)
