"""The CUDA sources, which nvcc compiles for the library and a host compiler for the emulator."""

def _here(names):
    return ["//src/backend/cuda:" + name for name in names]

CUDA_SOURCES = _here([
    "binned_table.cu",
    "cuda_backend.cu",
    "cuda_value_table.cu",
    "cuda_workspace.cu",
    "device.cu",
    "device_features.cu",
    "device_margins.cu",
    "gradients.cu",
    "histograms.cu",
    "matrix_reader.cu",
    "row_order.cu",
    "split_search.cu",
])

# Thrust's headers take as long to compile as all the rest, so their one user is never joined.
THRUST_SOURCES = _here(["sorted_columns.cu"])
