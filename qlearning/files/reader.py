"""Where the Q-table readers still look for `decoded`."""

from qlearning.files.decoding import decoded
from qlearning.files.reading import likeliest

__all__ = ["decoded", "likeliest"]
