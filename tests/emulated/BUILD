load("//tools/bazel:pytest.bzl", "pytest_test")

package(default_testonly = True)

# The library, with the emulator in the place of the GPU.
cc_binary(
    name = "libreproboost.so",
    srcs = ["emulated_library.cc"],
    linkshared = True,
    visibility = ["//:tests_and_tools"],
    deps = [
        "//src/c_api",
        "//src/conformance/emulator",
    ],
)

pytest_test(
    name = "device_inputs_test",
    srcs = ["device_inputs_test.py"],
    data = [
        "conftest.py",
        "producers.py",
        ":libreproboost.so",
        "//src/python/reproboost",
    ],
    tags = ["python"],
)
