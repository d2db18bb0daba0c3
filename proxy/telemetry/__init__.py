"""The record of a request, and all that derives from it."""
