"""Scenes as live widgets. Python computes every picture; the browser draws it and takes input."""

from .algorithms import PathLab, SMOLab
from .by_hand import DiscriminantLab, MarginLab
from .duality import DualLab, KKTLab
from .perceptron import PerceptronLab, WeightSpaceLab
from .svm import SVMLab

__all__ = [
    "DiscriminantLab",
    "DualLab",
    "KKTLab",
    "MarginLab",
    "PathLab",
    "PerceptronLab",
    "SMOLab",
    "SVMLab",
    "WeightSpaceLab",
]
