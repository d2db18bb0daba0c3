"""The two kinds of failure that are explained to a person instead of raised at them."""


class UserError(Exception):
    """Wrong usage or input. The message is one line that names the cause and the remedy."""


class Rejection(Exception):
    """A request that the gateway answers itself, in the API's error format. It never quotes the request."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
