import subprocess
import sys
import textwrap


def megabytes_taken(setup, work):
    """How far `work` raises the peak memory of a fresh process."""
    script = f"""
import re, numpy as np, scipy.sparse, reproboost as rb
def megabytes(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
{textwrap.dedent(setup)}
before = megabytes("VmRSS")
{textwrap.dedent(work)}
print(megabytes("VmHWM") - before)
"""
    return float(subprocess.check_output([sys.executable, "-c", script]))
