"""Inference on any finite hidden Markov model.

>>> hmm = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
>>> f = create("particle", hmm)
>>> f.update(0)
>>> f.predict()
>>> f.belief().round(3)
array([0.627, 0.373])
"""

from filters.base import MAX_PARTICLES, Filter, Particles, Run
from filters.decoding import viterbi
from filters.errors import ImpossibleEvidence, LostTrack, TooLarge
from filters.evidence import Evidence, Excluded, Labelled, Reading
from filters.methods import NAMES, create, run
from filters.model import HMM
from filters.moves import Moves, Patch
from filters.smoothing import smooth

__all__ = [
    "HMM",
    "MAX_PARTICLES",
    "NAMES",
    "Evidence",
    "Excluded",
    "Filter",
    "ImpossibleEvidence",
    "Labelled",
    "LostTrack",
    "Moves",
    "Particles",
    "Patch",
    "Reading",
    "Run",
    "TooLarge",
    "create",
    "run",
    "smooth",
    "viterbi",
]
