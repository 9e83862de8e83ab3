"""Events and state, drawn as Discord messages."""
