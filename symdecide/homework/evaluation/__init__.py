"""A solution at particular values of its symbols, where answers are compared as numbers."""
