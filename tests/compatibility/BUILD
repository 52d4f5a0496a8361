load("//tools/bazel:pytest.bzl", "pytest_test")

pytest_test(
    name = "stored_models_test",
    srcs = ["stored_models_test.py"],
    data = [
        "cases.py",
        "rows.csv",
        "//src/python/reproboost",
    ] + glob(["releases/**"]),
    tags = ["python"],
)

pytest_test(
    name = "stock_models_test",
    srcs = ["stock_models_test.py"],
    data = [
        "rows.csv",
        "stock_cases.py",
        "//src/python/reproboost",
    ] + glob(["stock/**"]),
    tags = ["python"],
)

pytest_test(
    name = "surface_test",
    srcs = ["surface_test.py"],
    data = [
        "public_surface.txt",
        "//tools:package",
    ],
    tags = ["python"],
)
