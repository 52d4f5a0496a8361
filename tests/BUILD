# For a short run under the sanitizers: whole trainings, and damaged input.
test_suite(
    name = "quick",
    tests = [
        "//tests/c_api",
        "//tests/fuzz",
    ],
)

# For ThreadSanitizer.
test_suite(
    name = "threaded",
    tests = [
        "//tests/backend",
        "//tests/backend:cuda",
        "//tests/boost",
        "//tests/c_api",
        "//tests/collective",
        "//tests/numeric",
        "//tests/predict",
        "//tests/runtime",
        "//tests/sketch",
        "//tests/tree",
    ],
)
