"""Figures of a solved problem, and the style that all figures share."""
