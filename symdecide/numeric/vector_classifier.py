"""The name under which the figures import the classifier of vectors."""

from symdecide.numeric.classifier.vector import VectorClassifier

__all__ = ["VectorClassifier"]
