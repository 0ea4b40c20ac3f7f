"""Times two calls in turn, and prints a row of a Markdown table."""

import statistics
import time
import timeit
from collections.abc import Callable

SECONDS_A_ROW = 1.5


def shown(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def race(work: str, ours: Callable[[], object], rival: str, theirs: Callable[[], object], calls: int = 1) -> None:
    """`calls` is how many calls each of the two makes. The row has the time of one."""
    began = time.perf_counter()
    rounds: list[list[float]] = []
    while len(rounds) < 3 or time.perf_counter() - began < SECONDS_A_ROW:
        rounds.append([timeit.timeit(call, number=1) / calls for call in (ours, theirs)])
    own, other = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = f"{own / other:.2f}" if own > other / 10 else f"1/{other / own:.1f}"
    print(f"| {work} | {shown(own)} | {rival} | {shown(other)} | {ratio} |", flush=True)
