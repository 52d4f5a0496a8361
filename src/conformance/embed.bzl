"""Generates the definitions for embedded.h."""

load("//tools/bazel:cuda.bzl", "NvccInfo", "nvcc_flags")

_SCRIPT = """
define() { printf 'const std::string_view %s = R"text(%s)text";\\n' "$1" "$2"; }
{
  echo '#include "src/conformance/embedded.h"'
  echo 'namespace reproboost::check {'
  define kGoldenText "$(cat "$2")"
  define kStockText "$(cat "$3")"
  define kHostFlags "$4"
  define kCudaCompiler "$5"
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
            "nvcc " + ctx.attr.nvcc[NvccInfo].version if ctx.attr.nvcc else "none",
            " ".join(nvcc_flags(ctx)) if ctx.attr.nvcc else "",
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
        "nvcc": attr.label(),
        "out": attr.output(),
        "stock": attr.label(allow_single_file = True),
    },
)
