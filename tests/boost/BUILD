package(default_visibility = ["//:tests_and_tools"])

cc_test(
    name = "known_answers_test",
    srcs = ["known_answers_test.cc"],
    deps = [
        "//src/boost:known_answers",
        "//tests/support:backend_test",
        "//tests/support:faulty_backend",
        "//tests/support:matchers",
        "//tests/support/reference",
    ],
)

cc_test(
    name = "params_test",
    srcs = ["params_test.cc"],
    deps = [
        "//src/boost:params",
        "//tests/support:matchers",
    ],
)

cc_test(
    name = "fused_build_test",
    srcs = [
        "fused_build_test.cc",
        "//src/backend/cpu:gradient_kernels.cc",
    ],
    copts = [
        "-O3",
        "-ffp-contract=fast",
    ],
    deps = [
        "//src/backend/cpu:gradient_kernels",
        "//src/boost:open_backend",
        "//tests/support:matchers",
    ],
)

cc_test(
    name = "workers_test",
    srcs = ["workers_test.cc"],
    deps = [
        "//src/boost:evaluator",
        "//src/data:join",
        "//src/model:digest",
        "//tests/support:backend_test",
        "//tests/support:thread_workers",
        "//tests/support/reference",
        "//tests/support/stages",
    ],
)

cc_test(
    name = "disk_test",
    srcs = ["disk_test.cc"],
    deps = [
        "//src/boost:evaluator",
        "//src/data:batch_stream",
        "//src/model:digest",
        "//tests/support:backend_test",
        "//tests/support/stages",
    ],
)
