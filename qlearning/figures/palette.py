"""Colours, from Okabe and Ito's set for colour-blind eyes. Shape or line style repeats what each says."""

BLUE, ORANGE, GREEN, PINK = "#1f83c4", "#e8890c", "#009e73", "#cc79a7"
SKY, VERMILION, YELLOW, GREY = "#56b4e9", "#d55e00", "#d4b800", "#8a8f98"
SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW, GREY)
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")

# The board, in the light theme and in the dark one. `heat` runs from the worst value to the best.
BOARD = {
    "light": {
        "floor": "#f4f6f9",
        "wall": "#39424e",
        "goal": "#ffd84d",
        "trap": "#c9490b",
        "cliff": "#6b4e8f",
        "mud": "#c2a277",
        "gain": "#00805c",
        "gain-tint": "#bfe8d6",
        "loss": "#c9490b",
        "loss-tint": "#f9d3bb",
        "neutral": "#6d7581",
        "neutral-tint": "#dde0e5",
        "teleport": "#7a3fb0",
        "heat": ["#f0f7fb", "#b4dcee", "#62b2de"],
        "visits": ["#faf3f8", "#e8bcd6", "#d07fb0"],
        "ink": "#1b2430",
        "paper": "#ffffff",
        "route": "#e8740c",
        "best": "#7a3fb0",
        "mark": "#d1195f",
    },
    "dark": {
        "floor": "#171d27",
        "wall": "#8a94a3",
        "goal": "#ffd84d",
        "trap": "#c9490b",
        "cliff": "#6b4e8f",
        "mud": "#7a5f3a",
        "gain": "#00805c",
        "gain-tint": "#12463a",
        "loss": "#c9490b",
        "loss-tint": "#55291a",
        "neutral": "#414b5c",
        "neutral-tint": "#2a303a",
        "teleport": "#d3a8ff",
        "heat": ["#15202e", "#154a70", "#1c7ab5"],
        "visits": ["#211a24", "#5e2f50", "#a04a82"],
        "ink": "#eef2f7",
        "paper": "#171715",
        "route": "#ffa23e",
        "best": "#d3a8ff",
        "mark": "#ff6fa3",
    },
}
# What is written on a kind of cell.
SYMBOLS = {"start": "S", "goal": "★", "trap": "✕", "cliff": "▼", "mud": "≈"}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
