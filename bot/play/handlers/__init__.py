"""One handler for each kind of request. `registry.py` lists them."""
