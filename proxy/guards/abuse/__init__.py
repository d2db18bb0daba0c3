"""The lock on a session that keeps trying for the prompt."""
