"""Rules on one real or whole-numbered statistic, from the level sets of its ratio."""
