"""Compiles CUDA sources with nvcc."""

NvccInfo = provider("The CUDA compiler.", fields = ["host_compiler", "path", "version"])

# For target_compatible_with, so that a build without CUDA does not even look for a toolkit.
NEEDS_CUDA = select({
    "//tools/bazel:without_cuda": ["//tools/bazel:impossible"],
    "//conditions:default": [],
})

# Machine code runs on later GPUs of the same major version; the PTX covers the rest. For a quicker
# build, name fewer: --define=cuda_architectures=90.
_ARCHITECTURES = "75,80,90,100,120"
_PTX = 90

# Machine code comes from that PTX, or else from this. One for each would take twice as long.
_OLDEST_PTX = 75

_NVCC_FLAGS = [
    "-std=c++20",
    "-O3",
    "-DNDEBUG",
    "--expt-relaxed-constexpr",
    "--Werror=all-warnings",
    # IEEE arithmetic, as on the host.
    "--fmad=false",
    "--ftz=false",
    "--prec-div=true",
    "--prec-sqrt=true",
    "-Xcompiler=-fPIC,-fvisibility=hidden,-ffp-contract=off",
]

def nvcc_flags(ctx):
    """Lists nvcc's flags for the chosen GPU architectures.

    Args:
      ctx: The rule's context, whose variable cuda_architectures may narrow the choice.

    Returns:
      The flags.
    """
    architectures = (ctx.var.get("cuda_architectures") or _ARCHITECTURES).split(",")
    codes = {_PTX: ["compute_%d" % _PTX]}
    for architecture in [int(text) for text in architectures]:
        codes.setdefault(_PTX if architecture >= _PTX else _OLDEST_PTX, []).append("sm_%d" % architecture)
    return _NVCC_FLAGS + [
        "-gencode=arch=compute_%d,code=[%s]" % (ptx, ",".join(own))
        for ptx, own in codes.items()
    ]

def _nvcc(ctx):
    return [NvccInfo(host_compiler = ctx.attr.host_compiler, path = ctx.attr.path, version = ctx.attr.version)]

nvcc = rule(
    implementation = _nvcc,
    attrs = {name: attr.string() for name in ["host_compiler", "path", "version"]},
)

def _nvcc_objects(ctx):
    compiler = ctx.attr._nvcc[NvccInfo]

    # Builds by g++ and by clang share these slow objects. A wheel's must see its older glibc.
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    host_compiler = toolchain.compiler_executable if toolchain.toolchain_id == "manylinux" else compiler.host_compiler
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps],
    )
    objects = []
    logs = []
    for source in ctx.files.srcs:
        output = ctx.actions.declare_file("%s/%s.pic.o" % (ctx.label.name, source.basename))
        log = ctx.actions.declare_file("%s/%s.log" % (ctx.label.name, source.basename))
        arguments = ctx.actions.args()
        arguments.add_all([log, compiler.path, "-Xptxas=--verbose"])
        arguments.add_all(nvcc_flags(ctx))
        arguments.add_all(["-ccbin", host_compiler, "-I."])
        arguments.add_all(context.system_includes, format_each = "-I%s")
        arguments.add_all(context.defines, format_each = "-D%s")
        arguments.add_all(["-c", source, "-o", output])
        ctx.actions.run_shell(
            command = 'log=$1; shift; "$@" 2>"$log" || { cat "$log" >&2; exit 1; }',
            arguments = [arguments],
            inputs = depset([source] + ctx.files.hdrs, transitive = [context.headers]),
            outputs = [output, log],
            env = {"NVCC_VERSION": compiler.version},  # So that an upgrade in place compiles anew.
            mnemonic = "CudaCompile",
            progress_message = "Compiling %s with nvcc" % source.short_path,
            use_default_shell_env = True,
        )
        objects.append(output)
        logs.append(log)
    return [DefaultInfo(files = depset(objects)), OutputGroupInfo(logs = depset(logs))]

nvcc_objects = rule(
    implementation = _nvcc_objects,
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label_list(allow_files = [".cu", ".h"]),
        "srcs": attr.label_list(allow_files = [".cu"]),
        "_nvcc": attr.label(default = "@cuda//:nvcc"),
        "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)
