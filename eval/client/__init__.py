"""Replay as an HTTP client of a gateway."""
