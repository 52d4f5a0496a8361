"""Libraries and tests whose sources compile as one unit under --config=joined.

Most of a small file's compile time goes into the standard library's headers, and joining pays for
them once. That shortens a build from nothing, and lengthens one after a small change. A file whose
local names clash with a neighbour's is listed under `apart`, and keeps them.
"""

def _including_source(ctx):
    output = ctx.actions.declare_file("%s.%s" % (ctx.label.name, ctx.attr.extension))
    lines = ["#include \"%s\"  // NOLINT\n" % source.short_path for source in ctx.files.srcs]
    ctx.actions.write(output, "".join(lines))
    return [DefaultInfo(files = depset([output]))]

_including = rule(
    implementation = _including_source,
    attrs = {
        "extension": attr.string(),
        "srcs": attr.label_list(allow_files = True),
    },
)

def _when_joined(joined, otherwise):
    return select({"//tools/bazel:joined": joined, "//conditions:default": otherwise})

def compile_units(name, srcs, apart = [], extension = "cc"):
    """What to give the compiler for these sources, which must be among its inputs as well.

    Args:
      name: A prefix for the targets that this declares.
      srcs: The sources that may be joined.
      apart: Those that are always compiled on their own.
      extension: The one that the compiler expects. A source with another is included by a stub.

    Returns:
      A list of labels that depends on the configuration.
    """

    def including(suffix, included):
        target = "%s_%s" % (name, suffix)
        _including(name = target, srcs = included, extension = extension, visibility = ["//visibility:private"])
        return target

    def alone(source):
        stem, own = source.split(":")[-1].rsplit(".", 1)
        return source if own == extension else including(stem, [source])

    return [alone(source) for source in apart] + _when_joined(
        [including("joined", srcs)],
        [alone(source) for source in srcs],
    )

def _sources_as_headers(name, srcs):
    """Only for those that get included, so that no other source is an input of a compilation."""
    foreign = [source for source in srcs if not source.endswith(".cc")]
    native.cc_library(
        name = name + "_parts",
        textual_hdrs = _when_joined(srcs, foreign),
        visibility = ["//visibility:private"],
    )
    return name + "_parts"

def joinable_library(name, srcs, apart = [], objects = [], implementation_deps = [], **rest):
    """A cc_library. `objects` are compiled already."""
    native.cc_library(
        name = name,
        srcs = compile_units(name, srcs, apart) + objects,
        implementation_deps = implementation_deps + [_sources_as_headers(name, srcs + apart)],
        **rest
    )

def joinable_test(name, srcs, deps, apart = [], **rest):
    """A cc_test. Optimising its own code further would take longer than it saves."""
    native.cc_test(
        name = name,
        srcs = compile_units(name, srcs, apart),
        copts = ["-O1"],
        deps = deps + [_sources_as_headers(name, srcs), "@env//:gtest"],
        **rest
    )
