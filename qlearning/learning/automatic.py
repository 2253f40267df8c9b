"""The earlier name of the recipes."""

from qlearning.learning.recipes import resolve
from qlearning.learning.settings import Resolved

__all__ = ["Resolved", "resolve"]
