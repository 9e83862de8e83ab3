"""Universes and stat lines."""
