load("//tools/bazel:pytest.bzl", "pytest_test")

[pytest_test(
    name = name,
    srcs = [name + ".py"],
    data = [
        "cases.py",
        "pickle_cases.py",
        "rows.csv",
        "stopping_cases.py",
        "//src/python/reproboost",
    ] + glob(["releases/**"]),
    tags = ["python"],
) for name in [
    "stored_models_test",
    "stored_pickles_test",
    "stored_stopping_test",
]]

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
