"""The hashes of docs/verifying.md, written from that page."""

import numpy as np

MASK = 2**64 - 1


def mix(x):
    x = (x + 0x9E3779B97F4A7C15) & MASK
    x = ((x ^ x >> 30) * 0xBF58476D1CE4E5B9) & MASK
    x = ((x ^ x >> 27) * 0x94D049BB133111EB) & MASK
    return x ^ x >> 31


def cell(value):
    if not isinstance(value, str):
        return int(np.float32(value).view(np.uint32))
    identity = mix(len(value.encode()))
    for byte in value.encode():
        identity = mix(identity ^ byte)
    return mix(mix(0) ^ identity)


def summary_cells(fingerprints):
    sums = [0] * 256
    for rank, fingerprint in enumerate(fingerprints):
        for group in range(4):
            place = 2 * (32 * group + (mix(~rank & MASK) >> 16 * group) % 32)
            sums[place] += fingerprint
            sums[place + 1] += fingerprint * (mix(rank) | 1)
    return [f"{total & MASK:016x}" for total in sums]
