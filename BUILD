exports_files(["pyproject.toml"])

filegroup(
    name = "docs",
    srcs = ["README.md"] + glob([
        "docs/*.md",
        "docs/*.png",
        "docs/*.svg",
    ]),
    visibility = [":tests_and_tools"],
)

# Tests and tools may reach into any layer; the layers name their other users themselves.
package_group(
    name = "tests_and_tools",
    packages = [
        "//tests/...",
        "//tools/...",
    ],
)

filegroup(
    name = "ci",
    srcs = glob([".ci/*"]),
    visibility = [":tests_and_tools"],
)
