"""Slash commands and buttons, one file a topic."""
