load("@reproboost//bazel:verify_test.bzl", "reproboost_verify_test")

# From made-up houses: reproboost train houses.csv --label price --rounds 5 --out model.json
reproboost_verify_test(
    name = "model_is_reproduced",
    model = "model.json",
    tables = ["houses.csv"],
)

# A program that calls the C API.
cc_test(
    name = "versions_agree",
    srcs = ["versions_agree.c"],
    deps = ["@reproboost_package//:c_api"],
)
