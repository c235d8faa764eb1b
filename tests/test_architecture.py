"""What import-linter does not see: circles through a package's own `__init__`, and names."""

import ast
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import pytest

from tests.helpers import ROOT

TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in (ROOT / "symdecide").rglob("*.py")
}


def imports_of(tree):
    """The modules that a module names, inside functions and under TYPE_CHECKING too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in inner)


def in_order(trees):
    graph = {name: set(imports_of(tree)) & set(trees) - {name} for name, tree in trees.items()}
    return list(TopologicalSorter(graph).static_order())


def test_no_module_imports_itself_by_any_way_round():
    order = in_order(TREES)
    assert order.index("symdecide.formula.tree") < order.index("symdecide.theory.solver")


def test_a_lazy_circle_is_noticed():
    lazy = ast.parse("def f():\n    from symdecide.theory import solver")
    with pytest.raises(CycleError):
        in_order(TREES | {"symdecide.formula.tree": lazy})


def test_a_class_name_has_one_meaning():
    nodes = (node for tree in TREES.values() for node in tree.body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    # The block of a derivation is named by released pickles, and the family is public.
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == ["Table"]
