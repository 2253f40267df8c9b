"""Dietterich's taxi, with Gymnasium's rules and state numbers."""

from typing import NamedTuple

#: A bar is a wall between two cells, and a letter is a stop.
MAP = ("R: | : :G", " : | : : ", " : : : : ", " | : | : ", "Y| : |B: ")
STOPS = {"red": (0, 0), "green": (0, 4), "yellow": (4, 0), "blue": (4, 3)}
ACTIONS = ("south", "north", "east", "west", "pick up", "drop off")
STATES = 500
ABOARD = 4


class Situation(NamedTuple):
    row: int
    column: int
    passenger: int  # the position of a stop, or ABOARD
    destination: int

    @property
    def number(self) -> int:
        return ((self.row * 5 + self.column) * 5 + self.passenger) * 4 + self.destination


def decode(state: int) -> Situation:
    return Situation(state // 100, state // 20 % 5, state // 4 % 5, state % 4)


def describe(state: int) -> str:
    row, column, passenger, destination = decode(state)
    where = "aboard" if passenger == ABOARD else f"at {list(STOPS)[passenger]}"
    return f"taxi at ({row}, {column}), passenger {where}, bound for {list(STOPS)[destination]}"


def abbreviate(state: int) -> str:
    """The taxi's cell, and where the passenger is and is going."""
    row, column, passenger, destination = decode(state)
    return f"({row}, {column}) {[*STOPS, 'aboard'][passenger]} → {list(STOPS)[destination]}"


DELIVERED = {Situation(*cell, stop, stop).number for stop, cell in enumerate(STOPS.values())}
STARTS = [state for state in range(STATES) if decode(state).passenger not in (ABOARD, decode(state).destination)]


def table() -> list[list[list[tuple[float, int, float, bool]]]]:
    """For each state and action, its one outcome: chance, next state, reward and whether it ends."""
    steps = ((_step(decode(state), action) for action in ACTIONS) for state in range(STATES))
    return [[[(1.0, after.number, reward, reward > 0)] for after, reward in row] for row in steps]


def _step(now: Situation, action: str) -> tuple[Situation, float]:
    stop = next((stop for stop, cell in enumerate(STOPS.values()) if cell == now[:2]), None)
    if action == "pick up":
        return (now._replace(passenger=ABOARD), -1) if stop == now.passenger else (now, -10)
    if action == "drop off":
        if stop is None or now.passenger != ABOARD:
            return now, -10
        return now._replace(passenger=stop), 20 if stop == now.destination else -1
    if action in ("south", "north"):
        return now._replace(row=min(max(now.row + (1 if action == "south" else -1), 0), 4)), -1
    step = 1 if action == "east" else -1
    return now._replace(column=now.column + step * (f"|{MAP[now.row]}|"[2 * now.column + 1 + step] == ":")), -1
