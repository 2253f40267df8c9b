"""The earlier name of the trainer."""

from qlearning.experiment.trainer import Trainer as Run

__all__ = ["Run"]
