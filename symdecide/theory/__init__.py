"""From a problem to its solution. `solver.py` has the order of the stages."""
