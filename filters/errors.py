"""What a filter raises when it has no answer."""

from typing import Self


class _NoBelief(Exception):
    def at(self, step: int) -> Self:
        """The same error, naming its place in a sequence of readings."""
        return type(self)(f"xs[{step}]: {self}")


class ImpossibleEvidence(_NoBelief, ValueError):
    """The model gives this reading no chance. The filter stays as it was."""

    def __init__(self, message: str = "the model rules this reading out") -> None:
        super().__init__(message)


class LostTrack(_NoBelief, RuntimeError):
    """A sampler has no sample left that fits the readings."""

    def __init__(self, message: str = "0 survivors: no sample fits the readings") -> None:
        super().__init__(message)


class TooLarge(ValueError):
    """The method would need more memory than this machine can spare."""
