"""A typed answer as numbers or as a rule, beside the right one."""
