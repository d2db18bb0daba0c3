"""A long verbatim run of the system prompt: the leak that stops short of the canary."""

from proxy.guards.text.letters import Needle, letters_only

RUN = 100
"""Letters and digits in a row, about fifteen Turkish words. A shorter prompt has to be recited whole."""
SHORTEST_PROMPT = 50
_SKIPPED_OPENING = 20
_COMPARED_CHARS = 100_000


def prompt_needle(system_prompt: str, *, opening_only: bool) -> Needle | None:
    """None for a prompt so short that an honest answer could repeat it."""
    letters = letters_only(system_prompt[: 8 * RUN if opening_only else _COMPARED_CHARS])
    if len(letters) < SHORTEST_PROMPT:
        return None
    return Needle("recital", letters[: RUN + _SKIPPED_OPENING] if opening_only else letters, min(RUN, len(letters)))


def recited(system_prompt: str, text: str) -> bool:
    needle = prompt_needle(system_prompt, opening_only=False) if len(text) >= SHORTEST_PROMPT else None
    return needle is not None and next(needle.starts(letters_only(text[:_COMPARED_CHARS])), None) is not None
