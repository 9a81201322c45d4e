"""Numbers as people read them."""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def roughly(rate: float) -> str:
    """An estimate, to one figure."""
    return "under 0.1" if rate < 0.1 else f"{float(f'{rate:.1g}'):g}"
