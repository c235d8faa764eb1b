"""Grading a class: an assignment and the responses to it, made into marks and feedback."""
