"""The distributions, one short file each. Defining a `Family` registers its spellings."""

from importlib import import_module
from pkgutil import iter_modules


def import_families() -> None:
    """Import every family of this package. `floats` has none, and would bring in NumPy."""
    for name in {module.name for module in iter_modules(__path__)} - {"floats"}:
        import_module(f"{__name__}.{name}")
