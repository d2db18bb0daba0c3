"""`trseceval policy`."""

from typing import Annotated

from trseceval.audit import Logs
from trseceval.replay_options import option


def policy(
    logs: Logs,
    gateway_app: Annotated[
        str | None, option("Draft from this app's requests alone, as its own tables.", None, "NAME")
    ] = None,
) -> None:
    """Draft the settings of each tool from the gateway's log."""
    from eval.commands import policy

    policy.policy(logs, gateway_app)
