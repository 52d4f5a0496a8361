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

# The package as it is installed: these files in one folder.
filegroup(
    name = "reproboost",
    srcs = [
        "__init__.py",
        "__main__.py",
        "_arrays.py",
        "_batches.py",
        "_booster_config.py",
        "_callbacks.py",
        "_cuts.py",
        "_dask_job.py",
        "_dask_shards.py",
        "_dask_tracker.py",
        "_dataset.py",
        "_demo.py",
        "_digest.py",
        "_dmatrix.py",
        "_early_stopping.py",
        "_estimators.py",
        "_evaluation.py",
        "_exact_sum.py",
        "_features.py",
        "_frames.py",
        "_hooks.py",
        "_library.py",
        "_live_booster.py",
        "_model_file.py",
        "_objectives.py",
        "_params.py",
        "_per_row.py",
        "_progress.py",
        "_quantile_dmatrix.py",
        "_row_info.py",
        "_trainer.py",
        "_training.py",
        "_updater.py",
        "_workers.py",
        "dask.py",
        "py.typed",
        ":header",
        ":libreproboost.so",
        ":libreproboost_plugin.so",
        ":libreproboost_updater.so",
    ],
    visibility = ["//:tests_and_tools"],
)
