"""Bayesian decision and detection theory, derived exactly and verified step by step.

The public names are listed in `__init__.pyi`. Each is imported when it is first used, so that
deriving needs neither NumPy nor SciPy.
"""

import lazy_loader

from symdecide import legacy  # noqa: F401
from symdecide.version import __version__  # noqa: F401

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
