"""Decisions about text. Nothing here knows an API or touches a socket."""
