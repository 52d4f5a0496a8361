"""The types of the C API (src/c_api/reproboost.h), as ctypes sees them."""

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_int32, c_size_t, c_void_p

import numpy as np
from numpy.typing import NDArray

DIGEST_SIZE = 65
LABEL, WEIGHT = 0, 1
BY_METRIC, MINIMIZE, MAXIMIZE = 0, 1, 2


class Array(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("size", c_size_t),
        ("stride", ctypes.c_ssize_t),
        ("type", c_int32),
        ("mask", c_void_p),
    )


class Param(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


ShouldStop = ctypes.CFUNCTYPE(c_int, c_void_p)
Warn = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class Hooks(ctypes.Structure):
    _fields_ = (("should_stop", ShouldStop), ("warn", Warn), ("user", c_void_p))


class Categories(ctypes.Structure):
    _fields_ = (("column", c_size_t), ("values", Array), ("offsets", POINTER(Array)))


class DatasetInfo(ctypes.Structure):
    _fields_ = (
        ("labels", POINTER(Array)),
        ("label_count", c_size_t),
        ("weight", POINTER(Array)),
        ("base_margins", POINTER(Array)),
        ("base_margin_count", c_size_t),
        ("row_id", POINTER(Array)),
        ("missing", POINTER(c_double)),
        ("feature_names", POINTER(c_char_p)),
        ("feature_name_count", c_size_t),
        ("feature_types", POINTER(c_char_p)),
        ("feature_type_count", c_size_t),
        ("categories", POINTER(Categories)),
        ("categories_count", c_size_t),
    )


EXTRAS = ("qid", "group", "label_lower_bound", "label_upper_bound", "feature_weights")


class DatasetExtras(ctypes.Structure):
    _fields_ = tuple((name, POINTER(Array)) for name in EXTRAS)


class FoldRule(ctypes.Structure):
    _fields_ = (
        ("count", c_size_t),
        ("is_stratified", c_int32),
        ("is_shuffled", c_int32),
        ("seed", ctypes.c_uint64),
    )


class Batch(ctypes.Structure):
    _fields_ = (
        ("arrays", POINTER(Array)),
        ("row_count", c_size_t),
        ("column_count", c_size_t),
        ("is_csr", c_int32),
        ("info", POINTER(DatasetInfo)),
    )


NextBatch = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, POINTER(Batch))


class DatasetView(ctypes.Structure):
    _fields_ = (
        ("row_count", c_size_t),
        ("column_count", c_size_t),
        ("feature_names", POINTER(c_char_p)),
        ("feature_name_count", c_size_t),
    )


class Collective(ctypes.Structure):
    _fields_ = (
        ("rank", c_int),
        ("world_size", c_int),
        ("allreduce", c_void_p),
        ("last_error", c_void_p),
    )


class LinkOptions(ctypes.Structure):
    _fields_ = (("toward", c_char_p), ("timeout", c_double))


class Floats(ctypes.Structure):
    _fields_ = (("data", POINTER(c_float)), ("size", c_size_t))

    def by_row(self, rows: int) -> NDArray[np.float32]:
        """A copy: of one dimension if there is at most one column, else with a row for each row."""
        if self.size == 0:
            return np.empty(0, np.float32)
        columns = np.ctypeslib.as_array(self.data, (self.size // rows, rows))
        return np.array(columns[0] if len(columns) == 1 else columns.T, order="C")


class TrainerOptions(ctypes.Structure):
    _fields_ = (
        ("model", c_char_p),
        ("model_size", c_size_t),
        ("fallback_params", POINTER(Param)),
        ("fallback_param_count", c_size_t),
        ("has_custom_objective", c_int32),
    )


class TrainerState(ctypes.Structure):
    _fields_ = (
        ("rounds", c_size_t),
        ("params", POINTER(Param)),
        ("param_count", c_size_t),
        ("metric_names", POINTER(c_char_p)),
        ("metric_numbers", POINTER(Floats)),
        ("metric_count", c_size_t),
    )


PredictMargins = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(Batch), POINTER(c_float), c_size_t)


class Reader(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("predict", PredictMargins), ("user", c_void_p))


class Derivatives(ctypes.Structure):
    _fields_ = (
        ("gradients", POINTER(Array)),
        ("gradient_count", c_size_t),
        ("hessians", POINTER(Array)),
        ("hessian_count", c_size_t),
    )


Objective = ctypes.CFUNCTYPE(c_int, c_void_p, c_size_t, c_size_t, Floats, POINTER(Derivatives))
AfterRound = ctypes.CFUNCTYPE(None, c_void_p)


class VerifyOptions(ctypes.Structure):
    _fields_ = (
        ("params", POINTER(Param)),
        ("param_count", c_size_t),
        ("start", c_char_p),
        ("start_size", c_size_t),
        ("objective", Objective),
        ("after_round", AfterRound),
        ("user", c_void_p),
    )


CustomMetric = ctypes.CFUNCTYPE(c_int, c_void_p, Floats, POINTER(ctypes.c_double))


class AuditOptions(ctypes.Structure):
    _fields_ = (
        ("evaluation", c_void_p),
        ("eval_metric", c_char_p),
        ("custom_metric", CustomMetric),
        ("wants_curves", c_int32),
    )


class PredictOptions(ctypes.Structure):
    _fields_ = (
        ("params", POINTER(Param)),
        ("param_count", c_size_t),
        ("first_round", c_size_t),
        ("end_round", c_size_t),
        ("as_margins", c_int32),
    )


class CutsView(ctypes.Structure):
    _fields_ = (
        ("column_count", c_size_t),
        ("ptrs", POINTER(ctypes.c_uint64)),
        ("values", POINTER(c_float)),
        ("min_values", POINTER(c_float)),
        ("max_values", POINTER(c_float)),
        ("row_stride", c_size_t),
    )
