"""Trains the injection detector: `python -m training.injection`."""
