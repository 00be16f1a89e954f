"""How much memory this process may still take."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

# For each version of Linux's control groups: their folder, the file with the limit, and the line for memory in use.
LAYOUTS = (("sys/fs/cgroup", "memory.max", "anon"), ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"))


def memory_at_hand() -> float:
    """In bytes, within a container's or an address-space limit."""
    limits = [psutil.virtual_memory().available, *room_in_containers(Path("/"))]
    with suppress(ImportError):  # Windows
        import resource

        if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            limits.append(address_space - psutil.Process().memory_info().vms)
    return float(min(limits))


def room_in_containers(root: Path) -> Iterator[int]:
    """For this process's control groups and all above them: the limit, less what every process in it holds."""
    listing = root / "proc/self/cgroup"
    lines = listing.read_text().splitlines() if listing.exists() else []
    groups = [Path(line.rpartition(":")[2].lstrip("/")) for line in lines]
    for group in {each for own in groups for each in (own, *own.parents)}:
        for mount, limit, in_use in LAYOUTS:
            folder = root / mount / group
            with suppress(OSError, ValueError):  # absent, or "max"
                most = int((folder / limit).read_text())
                held = re.findall(rf"^{in_use} (\d+)", (folder / "memory.stat").read_text(), re.MULTILINE)
                yield most - sum(map(int, held))
