load("//tools/bazel:pytest.bzl", "pytest_test")

[
    pytest_test(
        name = name,
        src = name + ".py",
        data = [
            "conftest.py",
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
    ]
]

pytest_test(
    name = "docs_test",
    src = "docs_test.py",
    data = [
        "//:docs",
        "//src/python/reproboost",
    ],
    tags = ["python"],
)
