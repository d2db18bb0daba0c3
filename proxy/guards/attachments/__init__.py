"""Attached files become text, so that the guards after this one can read them."""
