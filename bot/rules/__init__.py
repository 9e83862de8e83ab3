"""The rules core: pure functions of state, request and dice."""
