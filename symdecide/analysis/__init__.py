"""On SymPy expressions: special functions, precise values, roots, limits and integrals."""
