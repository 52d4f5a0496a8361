"""A verification as an in-toto statement. docs/certificates.md lists its keys."""

import datetime
import hashlib
import os
import platform
from pathlib import Path
from typing import Any

import xgboost

from reproboost._audit.evidence import Evidence
from reproboost._data.model_file import ModelSource
from reproboost._native.audits import digest_of, manifest_of
from reproboost._native.library import BUILD_INFO

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:reproboost:verification:1"
# A later release may add keys to a manifest, and must still find what these hold.
_RUN_KEYS = (
    "first_round",
    "trained_elsewhere",
    "algorithm_version",
    "params",
    "param_changes",
    "custom_objective",
    "rows",
    "update",
)


def statement_of(evidence: Evidence) -> dict[str, Any]:
    result = evidence.result
    return {
        "_type": STATEMENT_TYPE,
        "subject": [] if evidence.file is None else [evidence.file],
        "predicateType": PREDICATE_TYPE,
        "predicate": {
            "verdict": result.verdict,
            "findings": result.findings,
            "not_checked": list(result.not_checked),
            "rounds_reproduced": result.rounds_reproduced,
            "model": description_of(evidence.model, evidence.booster()),
            "data": evidence.data,
            "recipe": evidence.recipe,
            "versions": {
                "reproboost": BUILD_INFO["version"],
                "xgboost": xgboost.__version__,
                "python": platform.python_version(),
            },
            "platform": {
                "system": platform.system(),
                "machine": platform.machine(),
                "implementation": evidence.implementation,
            },
            "verified_at": datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        },
    }


def description_of(model: bytes, booster: xgboost.Booster) -> dict[str, Any]:
    """What a statement says that can be read off the model."""
    manifest = manifest_of(model)
    return {
        "digest": digest_of(model),
        "rounds": manifest["rounds"],
        "best_iteration": booster.attr("best_iteration"),
        "training": [
            {key: run[key] for key in _RUN_KEYS if key in run}
            for run in (manifest, *manifest["resumes"])
        ],
    }


def file_facts(source: ModelSource, contents: bytes) -> dict[str, Any]:
    named = {"name": Path(source).name} if isinstance(source, str | os.PathLike) else {}
    return {**named, "digest": {"sha256": hashlib.sha256(contents).hexdigest()}}


def require_file(contents: bytes | None) -> bytes:
    if contents is None:
        raise TypeError("a certificate is about a file; save the model, and pass that file's path")
    return contents
