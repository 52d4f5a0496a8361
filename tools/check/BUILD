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

cc_library(
    name = "baselines",
    srcs = [
        "baselines.cc",
        ":embedded",
    ],
    hdrs = [
        "baselines.h",
        "embedded.h",
    ],
    deps = [
        "//src/model",
        "//src/runtime:error",
    ],
)

cc_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    deps = [
        "//tests/support:implementations",
        "//tests/support/stages",
        "@env//:cli11",
    ],
)

cc_library(
    name = "outside_references",
    srcs = ["outside_references.cc"],
    hdrs = ["outside_references.h"],
    deps = [
        ":baselines",
        "//src/runtime:number_text",
        "//tests/support/stages",
    ],
)

cc_library(
    name = "result",
    hdrs = ["result.h"],
)

cc_library(
    name = "case",
    srcs = ["case.cc"],
    hdrs = ["case.h"],
    deps = [
        ":options",
        ":outside_references",
        ":result",
        "//tests/support:c_api_client",
        "//tests/support:float_modes",
    ],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    deps = [
        ":baselines",
        ":options",
        ":result",
        "@env//:json",
    ],
)

cc_library(
    name = "driver",
    srcs = ["driver.cc"],
    hdrs = ["driver.h"],
    deps = [
        ":case",
        ":report",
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
        ":outside_references",
        "//tests/support:stock_xgboost",
    ],
)

cc_binary(
    name = "record_stock",
    srcs = ["record_stock.cc"],
    deps = [":stock_cuts"],
)
