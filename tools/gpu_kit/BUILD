package(default_testonly = True)

# The test programs that have cases for a real GPU.
filegroup(
    name = "gpu_tests",
    srcs = [
        "//tests/backend:invariance_test",
        "//tests/boost:known_answers_test",
        "//tests/numeric:exact_sum_test",
        "//tests/sketch:cuts_test",
        "//tests/sketch:device_sketch_test",
        "//tests/tree:grower_test",
        "//tests/tree:stock_parity_test",
    ],
)
