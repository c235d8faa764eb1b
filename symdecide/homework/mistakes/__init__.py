"""The named mistakes: each is the problem solved again with one step broken."""
