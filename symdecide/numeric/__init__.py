"""NumPy consumers of a solution.

`arrays`, `evaluation` and `cutting` bring exact formulas to floats. On them stand `functions`,
`classifier`, `curves` and `simulation`. Each of the last three has a module for each kind of
observation: `gaussian` scalars, Gaussian `vector`s, and the `general` families.
"""
