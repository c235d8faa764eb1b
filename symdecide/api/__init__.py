"""The public classes and functions, around what the theory and its consumers give."""
