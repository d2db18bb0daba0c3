"""What every table of settings shares."""

from pydantic import (
    BaseModel,
    ConfigDict,
)


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)
