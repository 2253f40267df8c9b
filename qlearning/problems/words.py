"""Numbers, states and routes as they are written for people."""

import math
from collections.abc import Sequence


def number(value: float, digits: int = 6) -> str:
    """16, 0.430467, 1,000,001.001 or 3.1e-12, with a real minus sign."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if 999.5 <= abs(value) < 1e15:
        text = f"{value:,.{max(digits - 3, 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        text = f"{value + 0.0:.{digits}g}"
    return "−" + text[1:] if value < 0 else text


def brief(value: float) -> str:
    """With three digits, as results are shown."""
    return number(value, 3)


def percent(chance: float) -> str:
    """82% or 3.6%, and never 100% for what is not sure."""
    if 0.995 <= chance < 1 - 1e-9:
        return f"{math.floor(chance * 1e4) / 100:g}%"
    return f"{100 * chance:.0f}%" if chance >= 0.0995 else f"{100 * chance:.2g}%"


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with enough digits to tell them apart."""
    digits = next((d for d in range(3, 17) if number(first, d) != number(second, d)), 3)
    return number(first, digits), number(second, digits)


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def route(names: Sequence[object], most: int = 9) -> str:
    shown = names if len(names) <= most else [*names[: most - 4], "…", *names[-2:]]
    return " → ".join(map(str, shown))
