"""Where exact methods end: integration in floats, and functions that wait for numbers."""
