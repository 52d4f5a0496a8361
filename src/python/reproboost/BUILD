cc_binary(
    name = "libreproboost.so",
    additional_linker_inputs = ["//src/c_api:exports.lds"],
    linkopts = [
        "-Wl,--version-script=$(location //src/c_api:exports.lds)",
        "-Wl,--no-undefined",
    ],
    linkshared = True,
    deps = ["//src/c_api"],
)

# The package as it is installed: these files in one folder.
filegroup(
    name = "reproboost",
    srcs = [
        "__init__.py",
        "__main__.py",
        "_arrays.py",
        "_cuts.py",
        "_dataset.py",
        "_demo.py",
        "_digest.py",
        "_exact_sum.py",
        "_features.py",
        "_hooks.py",
        "_library.py",
        "_params.py",
        "_training.py",
        "py.typed",
        ":libreproboost.so",
    ],
    visibility = ["//:tests_and_tools"],
)
