workspace(name = "reproboost")

# Bazel would download this; the stand-in re-exports the native rules.
local_repository(
    name = "rules_cc",
    path = "third_party/stand_ins/rules_cc",
)

load("//third_party:repositories.bzl", "boost_context_repository", "cuda_repository", "environment_repository")

environment_repository(name = "env")

boost_context_repository(name = "boost_context")

cuda_repository(name = "cuda")
