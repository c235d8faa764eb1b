"""What can be asked beside the rule itself: its ROC, bounds, an observation, or an unknown."""
