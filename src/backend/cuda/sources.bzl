"""The CUDA sources, which nvcc compiles for the library and a host compiler for the emulator."""

def _here(names):
    return ["//src/backend/cuda:" + name for name in names]

CUDA_SOURCES = _here([
    "allowed_columns.cu",
    "row_passes.cu",
    "binned_table.cu",
    "borrowing.cu",
    "column_codes.cu",
    "cuda_backend.cu",
    "cuda_explorer.cu",
    "cuda_value_table.cu",
    "cuda_workspace.cu",
    "curves.cu",
    "device.cu",
    "device_features.cu",
    "device_labels.cu",
    "device_margins.cu",
    "given_rows.cu",
    "gradients.cu",
    "histograms.cu",
    "leaves.cu",
    "levels.cu",
    "matrix_reader.cu",
    "resident_rows.cu",
    "row_hashes.cu",
    "row_order.cu",
    "sorted_columns.cu",
    "split_search.cu",
    "staging.cu",
    "status.cu",
    "tree_steps.cu",
])

# CUB's sorts take long to compile, so their one user is never joined.
SORT_SOURCES = _here(["sorter.cu"])
