"""Boonbane: the client, and the one path that every request takes."""
