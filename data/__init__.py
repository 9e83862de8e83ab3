"""Read-only game data and art."""
