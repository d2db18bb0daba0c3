"""A client of the three APIs. It shares nothing with the dialects that it tests."""
