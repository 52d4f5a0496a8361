# See joined.bzl.
config_setting(
    name = "joined",
    define_values = {"join_sources": "true"},
    visibility = ["//visibility:public"],
)
