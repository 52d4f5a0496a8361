import os
import sys
from pathlib import Path

# Before these packages are imported: nothing may leave this machine.
os.environ |= {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true", "MPLBACKEND": "agg"}
sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
