load("//tools/bazel:joined.bzl", "joined_library")
load(":embed.bzl", "embed")

# Test-only, because the driver holds the emulator and the reference.
package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

embed(
    name = "embedded",
    golden = "golden.txt",
    stock = "stock.txt",
)

joined_library(
    name = "driver",
    srcs = [
        "baselines.cc",
        "case.cc",
        "driver.cc",
        "options.cc",
        "outside_references.cc",
        "report.cc",
    ],
    hdrs = [
        "baselines.h",
        "case.h",
        "driver.h",
        "embedded.h",
        "options.h",
        "outside_references.h",
        "report.h",
        "result.h",
    ],
    apart = [":embedded"],
    copts = ["-O1"],
    deps = [
        "//tests/support:implementations",
        "//tests/support/stages",
        "@env//:cli11",
        "@env//:json",
    ],
)

# With g++ it needs only the C library, so it can be copied to another machine.
cc_binary(
    name = "reproboost-check",
    srcs = ["main.cc"],
    linkopts = select({
        "@env//:clang": [],
        "//conditions:default": [
            "-static-libgcc",
            "-l:libgomp.a",
            "-l:libstdc++.a",
            "-Wl,--as-needed",
        ],
    }),
    deps = [":driver"],
)

cc_library(
    name = "stock_cuts",
    srcs = ["stock_cuts.cc"],
    hdrs = ["stock_cuts.h"],
    deps = [
        ":driver",
        "//tests/support:stock_xgboost",
    ],
)

cc_binary(
    name = "record_stock",
    srcs = ["record_stock.cc"],
    deps = [":stock_cuts"],
)
