[
    cc_binary(
        name = name,
        additional_linker_inputs = ["//src/c_api:exports.lds"],
        linkopts = [
            "-Wl,--version-script=$(location //src/c_api:exports.lds)",
            "-Wl,--no-undefined",
            "-Wl,-soname," + name,
        ],
        linkshared = True,
        deps = [contents],
    )
    for name, contents in {
        "libreproboost.so": "//src/c_api",
        # The updaters themselves. Either of the others opens this once it has checked XGBoost.
        "libreproboost_plugin.so": "//src/updater",
        "libreproboost_updater.so": "//src/updater:load_at_startup",
    }.items()
]

cc_library(
    name = "shared_library",
    srcs = [":libreproboost.so"],
    data = [":libreproboost_plugin.so"],
    visibility = ["//visibility:public"],
    deps = ["//src/c_api:header"],
)

cc_library(
    name = "shared_updater",
    srcs = [":libreproboost_updater.so"],
    data = [":libreproboost_plugin.so"],
    visibility = ["//visibility:public"],
)

genrule(
    name = "header",
    srcs = ["//src/c_api:reproboost.h"],
    outs = ["reproboost.h"],
    cmd = "cp $< $@",
)

# The package as it is installed: these files, under the names they have here.
filegroup(
    name = "reproboost",
    srcs = glob(["**/*.py"]) + [
        "py.typed",
        ":header",
        ":libreproboost.so",
        ":libreproboost_plugin.so",
        ":libreproboost_updater.so",
    ],
    visibility = ["//:tests_and_tools"],
)
