"""How much memory this process may still take."""

from contextlib import suppress
from pathlib import Path

import psutil


def memory_at_hand() -> float:
    """Bytes that this process can still take, within a container's or an address-space limit."""
    limits = [float(psutil.virtual_memory().available)]
    own = psutil.Process().memory_info()
    for file in _container_limit_files():
        with suppress(OSError, ValueError):  # absent, or "max"
            limits.append(int(file.read_text()) - own.rss)
    with suppress(ImportError):
        import resource

        if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            limits.append(address_space - own.vms)
    return min(limits)


def _container_limit_files() -> list[Path]:
    """Of this process's control groups and all above them, in either version of the kernel's layout."""
    listing = Path("/proc/self/cgroup")
    groups = (
        [Path(line.rpartition(":")[2].lstrip("/")) for line in listing.read_text().splitlines()]
        if listing.exists()
        else []
    )
    folders = {folder for group in groups for folder in (group, *group.parents)}
    layouts = (("/sys/fs/cgroup", "memory.max"), ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"))
    return [Path(root, folder, name) for folder in folders for root, name in layouts]
