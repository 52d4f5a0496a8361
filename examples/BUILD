# Each links the shared libraries, as a user's program does, and runs as a test.

cc_test(
    name = "train",
    srcs = ["train.cc"],
    deps = [
        "//src/python/reproboost:shared_library",
        "@env//:xgboost",
    ],
)

cc_test(
    name = "updater",
    srcs = ["updater.cc"],
    deps = [
        "//src/python/reproboost:shared_updater",
        "@env//:xgboost",
    ],
)
