load("//tools/bazel:cuda.bzl", "cuda_as_cc", "nvcc_objects")

package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

nvcc_objects(
    name = "atomic_histogram_objects",
    srcs = ["atomic_histogram.cu"],
    hdrs = [
        "atomic_histogram.h",
        "//src/backend/cuda:headers",
    ],
    deps = [
        "//src/backend/cuda:interface",
        "//src/backend/cuda:platform",
    ],
)

cuda_as_cc(
    name = "atomic_histogram_as_cc",
    srcs = ["atomic_histogram.cu"],
)

cc_library(
    name = "atomic_histogram",
    srcs = [
        ":atomic_histogram_as_cc",
        ":atomic_histogram_objects",
    ],
    hdrs = ["atomic_histogram.h"],
    textual_hdrs = ["atomic_histogram.cu"],
    deps = [
        "//src/backend/cuda",
        "//tests/support/emulator:emulated_backend",
    ],
)

cc_test(
    name = "emulator_test",
    srcs = ["emulator_test.cc"],
    deps = [
        "//tests/support:matchers",
        "//tests/support/emulator:emulated_backend",
    ],
)

cc_test(
    name = "invariance_test",
    srcs = ["invariance_test.cc"],
    deps = [
        ":atomic_histogram",
        "//tests/support:backend_test",
        "//tests/support/stages",
    ],
)
