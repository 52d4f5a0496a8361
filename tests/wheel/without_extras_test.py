import importlib
import subprocess

import pytest
from installed_test import COMMAND, X

import reproboost as rb


def test_the_demo_gives_one_model():
    assert "reproboost: 1 model(s) from " in subprocess.check_output([COMMAND, "demo"], text=True)


@pytest.mark.parametrize(
    ("extra", "use"),
    [
        ("dask", lambda: importlib.import_module("reproboost.dask")),
        ("spark", lambda: importlib.import_module("reproboost.spark")),
        ("sklearn", rb.XGBClassifier),
        ("progress", lambda: rb.train({}, rb.Dataset(X, X[:, 0]), progress=True)),
    ],
)
def test_a_missing_package_names_its_extra(extra, use):
    with pytest.raises(ImportError, match=rf"pip install 'reproboost\[{extra}\]'"):
        use()


def test_a_command_that_reads_files_names_its_extra():
    ran = subprocess.run([COMMAND, "cuts", "rows.csv"], capture_output=True, text=True)
    assert ran.returncode == 2
    assert ran.stderr.endswith("pip install 'reproboost[cli]'\n")
