"""Analysis of SymPy expressions: special functions, values, roots, limits and integrals."""
