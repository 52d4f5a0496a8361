package(default_visibility = ["//visibility:public"])

# See joined.bzl.
config_setting(
    name = "joined",
    define_values = {"join_sources": "true"},
)

config_setting(
    name = "without_cuda",
    define_values = {"cuda": "off"},
)

# The environment's libraries are then of the wrong kind.
config_setting(
    name = "cross_build",
    define_values = {"cross": "aarch64"},
)

platform(
    name = "aarch64",
    constraint_values = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
)

# No platform has it. Bazel's own such constraint is in a package that needs a download.
constraint_value(
    name = "impossible",
    constraint_setting = ":possibility",
)

constraint_setting(name = "possibility")
