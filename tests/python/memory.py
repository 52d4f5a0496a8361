"""Work in a fresh process, whose memory is measured or capped."""

import subprocess
import sys
import textwrap

_PRELUDE = """
import re, resource, numpy as np, scipy.sparse, reproboost as rb

def megabytes(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024

def allow_more(memory=None, seconds=None):
    '''Megabytes of address space, and seconds of processor time. None is no limit.'''
    used = sum(resource.getrusage(resource.RUSAGE_SELF)[:2])
    for kind, limit in (
        (resource.RLIMIT_AS, memory and int((megabytes("VmSize") + memory) * 2**20)),
        (resource.RLIMIT_CPU, seconds and int(used + seconds) + 1),
    ):
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit or hard, hard))
"""


def printed_by(*parts, folder=None):
    script = "\n".join(map(textwrap.dedent, [_PRELUDE, *parts]))
    return subprocess.check_output([sys.executable, "-c", script], text=True, cwd=folder)


def megabytes_taken(setup, work):
    """How far `work` raises the peak memory."""
    start, end = "before = megabytes('VmRSS')", "print(megabytes('VmHWM') - before)"
    return float(printed_by(setup, start, work, end))
