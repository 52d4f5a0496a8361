load("//tools/bazel:pytest.bzl", "pytest_test")

[
    pytest_test(
        name = name,
        timeout = "long" if name == "accuracy_test" else "moderate",
        src = name + ".py",
        data = [
            "command.py",
            "conftest.py",
            "memory.py",
            "real_tables.py",
            "tables.py",
            "//src/python/reproboost",
        ],
        tags = ["python"],
    )
    for name in [
        "cuts_and_sums_test",
        "digest_test",
        "errors_test",
        "invariance_test",
        "package_test",
        "real_tables_test",
        "training_test",
        "sampling_test",
        "categories_test",
        "updater_test",
        "quantile_dmatrix_test",
        "batches_test",
        "accuracy_test",
        "growth_test",
        "objectives_test",
        "evaluation_test",
        "resume_test",
        "inputs_test",
        "estimators_test",
        "property_test",
        "reported_cases_test",
        "manifest_test",
        "diff_test",
        "commands_test",
        "files_test",
        "limits_test",
        "resources_test",
        "damaged_models_test",
    ]
]

[pytest_test(
    name = name,
    src = name + ".py",
    data = [
        "conftest.py",
        "tables.py",
        "//:docs",
        "//src/python/reproboost",
    ],
    tags = [
        "block-network",
        "python",
    ],
) for name in [
    "docs_test",
    "ways_page_test",
    "parameters_page_test",
]]

[pytest_test(
    name = name,
    src = name + ".py",
    data = [
        "command.py",
        "conftest.py",
        "real_tables.py",
        "tables.py",
        "workers.py",
        "//src/python/reproboost",
    ],
    # XGBoost's workers listen on every interface, so the sandbox leaves them only the loopback.
    tags = [
        "block-network",
        "python",
    ],
) for name in [
    "dask_test",
    "verify_test",
    "workers_test",
]]
