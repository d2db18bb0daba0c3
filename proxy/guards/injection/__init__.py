"""The injection detector, and the guard that flags or blocks what it finds."""

TRAINED_ON = ("altaysec",)
"""How the `source` of a suite's row begins if the detector has seen it. Figures on those say nothing of new attacks."""
