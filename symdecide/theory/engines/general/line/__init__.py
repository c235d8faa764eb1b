"""Rules on one real or whole-numbered statistic: cells, stretches, and where they are cut."""
