"""The stored shapes: requests, events, state and sheets."""
