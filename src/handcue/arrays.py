"""Names for the array types that pass between stages."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

# Named plain arrays: the one shape of data that is cached or saved, so that nothing needs pickle.
Arrays = dict[str, Array]


def under(prefix: str, arrays: Arrays) -> Arrays:
    """Those whose names start with `prefix`, without it."""
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def blocks(count: int, size: int) -> list[slice]:
    """`count` rows, `size` at a time, so that what is made from them on the way stays small."""
    return [slice(start, start + size) for start in range(0, count, size)]
