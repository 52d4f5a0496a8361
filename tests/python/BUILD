load("//tools/bazel:pytest.bzl", "pytest_test")

# Files share a process by topic, as importing XGBoost takes longer than most of them run.
_TOPICS = {
    "accuracy": ["accuracy"],
    "audit": [
        "damaged_models",
        "diff",
        "digest",
        "manifest",
        "reader_check",
    ],
    "commands": [
        "commands",
        "files",
        "layers",
        "package",
    ],
    "inputs": [
        "batches",
        "categories",
        "containers",
        "cuts_and_sums",
        "estimators",
        "inputs",
        "merged_values",
        "quantile_dmatrix",
    ],
    "invariance": [
        "invariance",
        "property",
        "real_tables",
        "reported_cases",
    ],
    "limits": [
        "errors",
        "limits",
        "resources",
    ],
    "training": [
        "algorithm_versions",
        "evaluation",
        "growth",
        "objectives",
        "resume",
        "sampling",
        "stale_state",
        "training",
    ],
    # Alone, as importing it loads the plugin, which the others must work without.
    "updater": ["updater"],
}

_PAGES = {
    "docs": [
        "docs",
        "parameters_page",
    ],
    # This loads the plugin too, which would hide an example that forgets to.
    "ways_page": ["ways_page"],
}

[pytest_test(
    name = topic + "_test",
    timeout = "long" if topic == "accuracy" else "moderate",
    srcs = [stem + "_test.py" for stem in stems],
    data = [
        "command.py",
        "conftest.py",
        "memory.py",
        "real_tables.py",
        "tables.py",
        "versions.py",
        "//src/python/reproboost",
    ],
    tags = ["python"],
) for topic, stems in _TOPICS.items()]

[pytest_test(
    name = topic + "_test",
    srcs = [stem + "_test.py" for stem in stems],
    data = [
        "conftest.py",
        "tables.py",
        "versions.py",
        "//:docs",
        "//src/python/reproboost",
    ],
    tags = [
        "block-network",
        "python",
    ],
) for topic, stems in _PAGES.items()]

pytest_test(
    name = "clusters_test",
    srcs = [
        "dask_test.py",
        "verify_test.py",
        "workers_test.py",
    ],
    data = [
        "command.py",
        "conftest.py",
        "piped_workers.py",
        "real_tables.py",
        "tables.py",
        "versions.py",
        "workers.py",
        "//src/python/reproboost",
    ],
    # XGBoost's workers listen on every interface, so the sandbox leaves them only the loopback.
    tags = [
        "block-network",
        "python",
    ],
)
