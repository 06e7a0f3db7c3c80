"""What this process and its children have used. FAISS runs in a child."""

import psutil


def _family() -> list[psutil.Process]:
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def cpu_seconds() -> float:
    return sum(sum(member.cpu_times()[:2]) for member in _family())


def peak_bytes() -> int:
    """The sum of each one's own peak, as Linux reports it."""
    total = 0
    for member in _family():
        with open(f"/proc/{member.pid}/status") as status:
            total += sum(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))
    return total
