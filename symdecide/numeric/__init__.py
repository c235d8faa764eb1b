"""NumPy consumers of a solution: functions, classifiers and simulation."""
