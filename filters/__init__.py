"""Inference on any finite hidden Markov model.

>>> hmm = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
>>> f = create("particle", hmm)
>>> f.update(0)
>>> f.predict()
>>> f.belief().round(3)
array([0.627, 0.373])
"""

from filters.errors import ImpossibleEvidence, LostTrack, TooLarge
from filters.methods.base import MAX_PARTICLES, Filter, Particles, Run
from filters.methods.catalogue import DEFAULT, METHODS, NAMES, PACK_METHODS, PACK_NAMES, create, run
from filters.methods.offline.baum_welch import Fit, fit
from filters.methods.offline.smoothing import log_evidence, smooth
from filters.methods.offline.viterbi import viterbi
from filters.methods.pack.base import PackFilter
from filters.model.evidence import Evidence, Excluded, Labelled, LogLikelihood, Reading
from filters.model.hmm import HMM
from filters.model.moves import Moves, Patch
from filters.model.pack import MAX_MEMBERS, Pack
from filters.model.pack_readings import Net

__all__ = [
    "DEFAULT",
    "HMM",
    "MAX_MEMBERS",
    "MAX_PARTICLES",
    "METHODS",
    "NAMES",
    "PACK_METHODS",
    "PACK_NAMES",
    "Evidence",
    "Excluded",
    "Filter",
    "Fit",
    "ImpossibleEvidence",
    "Labelled",
    "LogLikelihood",
    "LostTrack",
    "Moves",
    "Net",
    "Pack",
    "PackFilter",
    "Particles",
    "Patch",
    "Reading",
    "Run",
    "TooLarge",
    "create",
    "fit",
    "log_evidence",
    "run",
    "smooth",
    "viterbi",
]
