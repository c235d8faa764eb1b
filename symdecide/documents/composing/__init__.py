"""From derivations and options to the blocks of one document, before any format sees them."""

from symdecide.documents.composing.composer import MOST_PROBLEMS, Composer, Options

__all__ = ["MOST_PROBLEMS", "Composer", "Options"]
