"""Generates the definitions for embedded.h."""

load("@cuda//:paths.bzl", "NVCC_VERSION")
load("//tools/bazel:cuda.bzl", "nvcc_flags")

_SCRIPT = """
define() { printf 'const std::string_view %s = R"text(%s)text";\\n' "$1" "$2"; }
{
  echo '#include "src/conformance/embedded.h"'
  echo 'namespace reproboost::check {'
  define kGoldenText "$(cat "$2")"
  define kStockText "$(cat "$3")"
  define kHostFlags "$4"
  define kCudaCompiler "nvcc $5"
  define kCudaFlags "$6"
  echo '}'
} >"$1"
"""

def _embed(ctx):
    output = ctx.outputs.out
    ctx.actions.run_shell(
        command = _SCRIPT,
        arguments = [
            output.path,
            ctx.file.golden.path,
            ctx.file.stock.path,
            " ".join(ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts),
            NVCC_VERSION,
            " ".join(nvcc_flags(ctx)),
        ],
        inputs = [ctx.file.golden, ctx.file.stock],
        outputs = [output],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

embed = rule(
    implementation = _embed,
    fragments = ["cpp"],
    attrs = {
        "golden": attr.label(allow_single_file = True),
        "out": attr.output(),
        "stock": attr.label(allow_single_file = True),
    },
)
