"""One step of play: lock, load, resolve, commit."""
