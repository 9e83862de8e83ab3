"""The rules of the d20 game."""
