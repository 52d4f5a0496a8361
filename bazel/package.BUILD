package(default_visibility = ["//visibility:public"])

# The command line, for rules and for `bazel run`.
sh_binary(
    name = "cli",
    srcs = ["reproboost"],
    data = glob(
        ["python/reproboost/**"],
        exclude = ["**/__pycache__/**"],
    ),
)

# Include it as <reproboost.h>.
cc_library(
    name = "c_api",
    srcs = ["python/reproboost/libreproboost.so"],
    hdrs = ["python/reproboost/reproboost.h"],
    strip_include_prefix = "python/reproboost",
)
