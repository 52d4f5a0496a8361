load("//tools/bazel:joined.bzl", "joined_library", "joined_source")

# Test-only, so that Bazel keeps the emulator out of the library.
package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

joined_library(
    name = "platform",
    srcs = [
        "fiber.cc",
        "runtime.cc",
        "scheduler.cc",
    ],
    hdrs = [
        "fiber.h",
        "platform/cuda_platform.h",
        "scheduler.h",
        "usage.h",
    ],
    includes = ["platform"],
    deps = [
        "//src/runtime",
        "//tests/support:random",
    ],
)

joined_source(
    name = "sorted_columns",
    srcs = ["//src/backend/cuda:sorted_columns.cu"],
)

# The back end's own sources, compiled for the host.
joined_library(
    name = "emulator",
    srcs = ["//src/backend/cuda:kernels"],
    hdrs = ["emulated_backend.h"],
    apart = [":sorted_columns"],
    implementation_deps = ["@cuda//:thrust_on_host"],
    textual_hdrs = [
        "//src/backend/cuda:headers",
        "//src/backend/cuda:sorted_columns.cu",
    ],
    deps = [
        ":platform",
        "//src/backend/cuda:interface",
    ],
)
