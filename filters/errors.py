"""What a filter raises when it has no answer."""


class ImpossibleEvidence(ValueError):
    """The model gives this reading no chance. The filter stays as it was."""

    def __init__(self, message: str = "the model rules this reading out") -> None:
        super().__init__(message)


class LostTrack(RuntimeError):
    """A sampler has no sample left that fits the readings."""

    def __init__(self, message: str = "0 survivors: no sample fits the readings") -> None:
        super().__init__(message)


class TooLarge(ValueError):
    """The method would need more memory than this machine can spare."""
