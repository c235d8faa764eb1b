"""A progress bar on standard error that appears only once a run has turned out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE = 1.0  # seconds


@contextmanager
def progress_bar(
    description: str, total: int, shown: bool | None = None
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each amount done. By default it shows only on a terminal."""
    is_wanted = sys.stderr is not None and sys.stderr.isatty() if shown is None else shown
    started, done, bar = time.monotonic(), 0, None

    def advance(amount: int) -> None:
        nonlocal done, bar
        done += amount
        if bar is None and is_wanted and time.monotonic() - started >= PATIENCE:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(
                Progress(console=Console(stderr=True), transient=shown is None)
            )
            bar.add_task(description, total=total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield advance
