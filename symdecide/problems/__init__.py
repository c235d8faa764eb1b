"""From what a user states to a checked model: keys, priors, costs, assumptions and files."""
