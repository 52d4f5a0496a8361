workspace(name = "reproboost")

# Bazel would download this; the stand-in re-exports the native rules.
local_repository(
    name = "rules_cc",
    path = "third_party/stand_ins/rules_cc",
)

load("//third_party:repositories.bzl", "cuda_repository", "environment_repository")

environment_repository(name = "env")

cuda_repository(name = "cuda")
