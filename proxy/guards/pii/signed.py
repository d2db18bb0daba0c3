"""A turn that came with signed reasoning returns upstream as the model wrote it, whatever restoring did to it."""

from collections.abc import Sequence

from proxy.guards._guard import Passage, Shifts
from proxy.guards.pii.memory import SessionMemory
from proxy.guards.pii.vault import Vault

_MOST_BLOCKS = 256


def wording_of(
    memory: SessionMemory, vault: Vault, passages: Sequence[Passage], texts: Sequence[str], index: int
) -> str | None:
    """`texts` are the passages as the client sent them."""
    passage = passages[index]
    if passage.part == "arguments":
        found = memory.wording(vault.recognisable(texts[index]))
        return found[0] if found else None
    # The blocks of a message were filtered as one text, so each gets its share of that.
    near = range(max(0, index - _MOST_BLOCKS), min(len(passages), index + _MOST_BLOCKS))
    is_block = passage.part == "text" and len(passage.message) > 1
    blocks = [at for at in near if passages[at].message is passage.message] if is_block else [index]
    if (found := memory.wording("".join(texts[at] for at in blocks))) is None:
        return found[0] if is_block and (found := memory.wording(texts[index])) else None
    (raw, shifts), start = found, sum(len(texts[at]) for at in blocks if at < index)
    end = len(raw) if index == blocks[-1] else _before(start + len(texts[index]), shifts)
    return raw[_before(start, shifts) : end]


def _before(offset: int, shifts: Shifts) -> int:
    """Where an offset in the delivered text lay in the model's."""
    added = 0
    for end, more in shifts:
        if end + added + more > offset:
            break
        added += more
    return offset - added
