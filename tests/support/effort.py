import os

THOROUGH = bool(os.environ.get("BOONBANE_THOROUGH"))
"""The full run: 200 kills, and long unseeded fuzzing."""
