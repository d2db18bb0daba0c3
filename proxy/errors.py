"""The failures that are explained to a person instead of raised at them."""

import traceback
from pathlib import Path


class UserError(Exception):
    """Wrong usage or input. The message is one line that names the cause and the remedy."""


class Rejection(Exception):
    """A request that the gateway answers itself, in the API's error format. It never quotes the request."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message


class UpstreamFault(Rejection):
    """The upstream could not be reached, broke off, or sent something that cannot be filtered."""

    def __init__(self, code: str, message: str, status: int = 502) -> None:
        super().__init__(status, code, message)


def describe(error: BaseException) -> str:
    """For the log: a code, or a type and a place. An exception's message can quote the text that caused it."""
    if isinstance(error, Rejection):
        return error.code
    places = [f"{Path(frame.f_code.co_filename).name}:{line}" for frame, line in traceback.walk_tb(error.__traceback__)]
    return f"{type(error).__name__} at {' < '.join(places[:-4:-1])}"
