"""The order of the layers under src/. Each may use only those before it."""

_LAYERS = [
    "runtime",
    "numeric",
    "collective",
    "data",
    "sketch",
    "objective",
    "model",
    "rules",
    "backend",
    "tree",
    "predict",
    "boost",
    "audit",
    "updater",
    "c_api",
    "conformance",
    "python",
]

def later_layers():
    """The visibility of the calling package: its own layer, those after it, tests and tools."""
    own = _LAYERS.index(native.package_name().split("/")[1])
    return ["//src/%s:__subpackages__" % layer for layer in _LAYERS[own:]] + ["//:tests_and_tools"]
