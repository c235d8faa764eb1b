"""Timing for the benchmarks. Each figure stands beside a peer's, from the same run."""

import time
from collections.abc import Callable


def best_seconds(action: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several runs, which is the least disturbed by other work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def report(what: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    beside = f"; {peer}: {theirs * 1e3:,.1f} ms; ratio {theirs / ours:.2f}" if theirs else ""
    print(f"{what}: {ours * 1e3:,.1f} ms{beside}", flush=True)
