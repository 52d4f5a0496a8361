"""Hosts in network namespaces of their own, joined by links with a rate and a delay.

Each host has a TUN device, whose packets a router process holds back. That needs no queueing
discipline in the kernel, only iproute2 and root, or `unshare --map-root-user`.
"""

import fcntl
import heapq
import itertools
import os
import select
import struct
import subprocess
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection

_TUNSETIFF, _TUN_WITHOUT_HEADER = 0x400454CA, 0x1001
_MTU = 65_000  # Few packets, so that the router takes little time from the workers.
_LAST_BYTE_OF_DESTINATION = 19


@dataclass(frozen=True)
class Link:
    gigabits: float  # A second, out of each host.
    milliseconds: float  # One way.


def address_of(host: int) -> str:
    return f"10.0.0.{host + 1}"


def become_host(host: int) -> int:
    """Moves this thread, and those it starts, to a new namespace. Gives the device's descriptor."""
    os.unshare(os.CLONE_NEWNET)
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", b"slow", _TUN_WITHOUT_HEADER))
    commands = [
        "link set lo up",
        f"address add {address_of(host)}/24 dev slow",
        f"link set slow mtu {_MTU} up",
    ]
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)
    return device


def route(devices: list[int], link: Link, until: list[Connection]) -> int:
    """Until each of the pipes has something to read. Gives the bytes that the hosts sent."""
    sent, order, awaited = 0, itertools.count(), {pipe.fileno() for pipe in until}
    free_at = dict.fromkeys(devices, 0.0)
    on_the_way: list[tuple[float, int, bytes]] = []
    while awaited or on_the_way:
        wait = max(on_the_way[0][0] - time.perf_counter(), 0) if on_the_way else None
        for ready in select.select([*devices, *awaited], [], [], wait)[0]:
            if ready in awaited:
                awaited.remove(ready)
            elif (packet := os.read(ready, _MTU))[0] >> 4 == 4:  # Not IPv6's own chatter.
                sent += len(packet)
                start = max(free_at[ready], time.perf_counter())
                free_at[ready] = start + len(packet) * 8e-9 / link.gigabits
                due = free_at[ready] + link.milliseconds / 1000
                heapq.heappush(on_the_way, (due, next(order), packet))
        while on_the_way and on_the_way[0][0] <= time.perf_counter():
            packet = heapq.heappop(on_the_way)[2]
            os.write(devices[packet[_LAST_BYTE_OF_DESTINATION] - 1], packet)
    return sent
