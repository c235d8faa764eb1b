"""From a problem to its solution: ratio, regions, rates and rules."""
