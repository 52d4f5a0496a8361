load("//tools/bazel:pytest.bzl", "pytest_test")

_PAGES = [
    "claims_page_test.py",
    "docs_test.py",
    "parameters_page_test.py",
    "tutorial_test.py",
    "ways_page_test.py",
]

# These start XGBoost's workers, which listen on every interface. They get only the loopback.
_CLUSTERS = _PAGES + [
    "certificate_test.py",
    "dask_estimators_test.py",
    "dask_losses_test.py",
    "dask_test.py",
    "lost_workers_test.py",
    "ranking_test.py",
    "served_model_test.py",
    "stopping_audit_test.py",
    "task_invariance_test.py",
    "update_test.py",
    "verify_test.py",
    "workers_test.py",
]

# A process for each file, so that none sees what another has loaded, such as the updater.
[pytest_test(
    name = source.removesuffix(".py"),
    timeout = "long" if source.endswith("accuracy_test.py") or source in _CLUSTERS else "moderate",
    srcs = [source],
    data = glob(
        ["*.py"],
        exclude = ["*_test.py"],
    ) + ["//src/python/reproboost"] + (["//:docs"] if source in _PAGES else []),
    tags = ["python"] + (["block-network"] if source in _CLUSTERS else []),
) for source in glob(["*_test.py"])]
