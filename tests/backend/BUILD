load(":two_way.bzl", "two_way_cuda_library")

package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

[two_way_cuda_library(name = name) for name in [
    "atomic_histogram",
    "device_copy",
]]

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

cc_test(
    name = "device_features_test",
    srcs = ["device_features_test.cc"],
    deps = [
        ":device_copy",
        "//tests/support:backend_test",
        "//tests/support:matchers",
        "//tests/support/stages",
    ],
)

cc_test(
    name = "split_sieve_test",
    srcs = ["split_sieve_test.cc"],
    deps = [
        "//src/backend/cpu:split_kernel",
        "//tests/support:random",
        "@env//:gtest",
    ],
)

cc_test(
    name = "budget_test",
    srcs = ["budget_test.cc"],
    deps = [
        "//src/boost:trainer",
        "//tests/support:configurations",
        "//tests/support/emulator:emulated_backend",
        "//tests/support/emulator:usage",
        "@env//:gtest",
    ],
)
