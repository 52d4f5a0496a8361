"""A test that a stored model is still reproduced from its data."""

def _quoted(text):
    return "'%s'" % text.replace("'", "'\\''")

def _verify_test(ctx):
    words = [ctx.executable._cli.short_path, "verify", ctx.file.model.short_path]
    words += [own.short_path for own in ctx.files.tables]
    words += ["--valid", ctx.file.valid.short_path] if ctx.file.valid else []
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, '#!/bin/sh\nexec %s "$@"\n' % " ".join([_quoted(own) for own in words]))
    files = ctx.runfiles(ctx.files.model + ctx.files.tables + ctx.files.valid)
    return [DefaultInfo(executable = script, runfiles = files.merge(ctx.attr._cli.default_runfiles))]

reproboost_verify_test = rule(
    implementation = _verify_test,
    doc = "Runs `reproboost verify`. Further options of that command go in `args`.",
    test = True,
    attrs = {
        "model": attr.label(allow_single_file = True, mandatory = True, doc = "The model file."),
        "tables": attr.label_list(
            allow_empty = False,
            allow_files = True,
            mandatory = True,
            doc = "Its training data; several files if it was resumed on other data.",
        ),
        "valid": attr.label(allow_single_file = True, doc = "The set that early stopping watched."),
        "_cli": attr.label(default = "@reproboost_package//:cli", executable = True, cfg = "target"),
    },
)
