load("//src/backend/cuda:dependencies.bzl", "KERNEL_DEPENDENCIES")

# Test-only, so that Bazel keeps the emulator out of the library.
package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

cc_library(
    name = "fiber",
    srcs = ["fiber.cc"],
    hdrs = ["fiber.h"],
)

cc_library(
    name = "scheduler",
    srcs = ["scheduler.cc"],
    hdrs = ["scheduler.h"],
    deps = [
        ":fiber",
        "//src/runtime:error",
        "//tests/support:random",
    ],
)

cc_library(
    name = "platform",
    srcs = ["runtime.cc"],
    hdrs = ["platform/cuda_platform.h"],
    includes = ["platform"],
    deps = [
        ":scheduler",
        ":usage",
    ],
)

# The back end's own sources, compiled for the host.
cc_library(
    name = "emulated_backend",
    srcs = ["//src/backend/cuda:sources_as_cc"],
    hdrs = ["emulated_backend.h"],
    implementation_deps = ["@cuda//:thrust_on_host"],
    textual_hdrs = [
        "//src/backend/cuda:headers",
        "//src/backend/cuda:sources",
    ],
    deps = KERNEL_DEPENDENCIES + [":platform"],
)

cc_library(
    name = "usage",
    hdrs = ["usage.h"],
)
