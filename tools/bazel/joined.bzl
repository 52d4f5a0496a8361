"""Compiles the sources of a library or a test as one unit.

Most of a small file's compile time goes into the standard library's headers, and joining pays for
them once. In return, names that are local to a file must be unique among those it is joined with.
"""

def _joined_source(ctx):
    output = ctx.actions.declare_file("%s.%s" % (ctx.label.name, ctx.attr.extension))
    lines = ["#include \"%s\"  // NOLINT\n" % source.short_path for source in ctx.files.srcs]
    ctx.actions.write(output, "".join(lines))
    return [DefaultInfo(files = depset([output]))]

joined_source = rule(
    implementation = _joined_source,
    attrs = {
        "extension": attr.string(default = "cc"),
        "srcs": attr.label_list(allow_files = True),
    },
)

def _join(name, srcs, testonly):
    shared = {"testonly": testonly, "visibility": ["//visibility:private"]}
    joined_source(name = name + "_joined", srcs = srcs, **shared)
    native.cc_library(name = name + "_parts", textual_hdrs = srcs, **shared)

def joined_library(name, srcs, apart = [], implementation_deps = [], testonly = None, **rest):
    """A cc_library. Sources under `apart` are compiled on their own."""
    _join(name, srcs, testonly)
    native.cc_library(
        name = name,
        srcs = [name + "_joined"] + apart,
        implementation_deps = implementation_deps + [name + "_parts"],
        testonly = testonly,
        **rest
    )

def joined_test(name, srcs, deps, **rest):
    """A cc_test. Optimising its own code further would take longer than it saves."""
    _join(name, srcs, True)
    native.cc_test(
        name = name,
        srcs = [name + "_joined"],
        copts = ["-O1"],
        deps = deps + [name + "_parts", "@env//:gtest"],
        **rest
    )
