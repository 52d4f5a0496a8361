# Records stock XGBoost's cuts for the conformance driver to compare with.
package(
    default_testonly = True,
    default_visibility = ["//:tests_and_tools"],
)

cc_library(
    name = "stock_cuts",
    srcs = ["stock_cuts.cc"],
    hdrs = ["stock_cuts.h"],
    deps = [
        "//src/conformance:driver",
        "//tests/support:stock_xgboost",
    ],
)

cc_binary(
    name = "record_stock",
    srcs = ["record_stock.cc"],
    deps = [":stock_cuts"],
)
