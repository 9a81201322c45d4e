"""Results in order from work that ends in any order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator


def started_ahead[Item, Pending](
    start: Callable[[Item], Pending], items: Iterable[Item], most: int
) -> Iterator[Pending]:
    """`map(start, items)`, running up to `most` items ahead of the reader, which bounds the memory."""
    pending: deque[Pending] = deque()
    for item in items:
        pending.append(start(item))
        if len(pending) >= most:
            yield pending.popleft()
    while pending:
        yield pending.popleft()
