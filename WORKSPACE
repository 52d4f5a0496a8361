workspace(name = "reproboost")

# Bazel would download this; the stand-in re-exports the native rules.
local_repository(
    name = "rules_cc",
    path = "third_party/stand_ins/rules_cc",
)

load(
    "//third_party:repositories.bzl",
    "aarch64_test_libraries_repository",
    "boost_context_repository",
    "cuda_repository",
    "disassembler_repository",
    "environment_repository",
    "toolchain_repository",
)

environment_repository(name = "env")

boost_context_repository(name = "boost_context")

cuda_repository(name = "cuda")

disassembler_repository(name = "disassembler")

toolchain_repository(
    name = "manylinux_x86_64",
    cpu = "x86_64",
)

toolchain_repository(
    name = "manylinux_aarch64",
    cpu = "aarch64",
)

aarch64_test_libraries_repository(name = "aarch64_test_libraries")
