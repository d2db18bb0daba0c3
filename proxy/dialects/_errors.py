"""The gateway's own errors, in the form that each API's SDK understands."""

from proxy.dialects._fields import Json
from proxy.errors import Rejection


def openai_error(error: Rejection) -> Json:
    kind = "server_error" if error.status >= 500 else "invalid_request_error"
    return {"error": {"message": error.message, "type": kind, "param": None, "code": f"trseceval_{error.code}"}}


_ANTHROPIC_ERRORS = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    503: "overloaded_error",
}


def anthropic_error(error: Rejection) -> Json:
    kind = _ANTHROPIC_ERRORS.get(error.status, "api_error" if error.status >= 500 else "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": error.message, "code": f"trseceval_{error.code}"}}
