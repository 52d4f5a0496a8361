"""Runs on Arm; see tools/ci/on_aarch64."""

import os
import platform
from pathlib import Path

import numpy as np
import pytest
from trainings import TASKS, dataset

import reproboost as rb

FOLDER = Path(os.environ["TRAINED_ON_X86"])


def test_this_is_arm_with_the_glibc_of_rhel_8():
    assert (platform.machine(), os.confstr("CS_GNU_LIBC_VERSION")) == ("aarch64", "glibc 2.28")


@pytest.mark.parametrize("name", TASKS)
def test_a_model_verifies_and_predicts_the_same_bits(name):
    data, path = dataset(FOLDER, name), FOLDER / f"{name}.ubj"
    assert rb.verify(path, data).verdict == "reproduced"
    assert rb.check_certificate(FOLDER / f"{name}.certificate", path, data=data)
    assert rb.predict(path, data).tobytes() == np.load(FOLDER / f"{name}.npy").tobytes()
    assert rb.digest(rb.train(TASKS[name][0], data, 8)) == rb.digest(path)


def test_a_gpu_is_refused_with_the_reason():
    with pytest.raises(rb.NoDeviceError, match="this build has no CUDA back end"):
        rb.train({"device": "cuda"}, dataset(FOLDER, "logistic"))
