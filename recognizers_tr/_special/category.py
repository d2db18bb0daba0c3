"""Makes the entity of a special category from its terms and its rule."""

import re
from collections.abc import Callable

from recognizers_tr._scan.text import Text, Token
from recognizers_tr._special.terms import Mention, Terms
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match


def category(
    name: str,
    label: str,
    terms: Terms,
    is_personal: Callable[[Mention], bool],
    key: re.Pattern[str],
    may_be: Callable[[Text, Token, str, str], bool] | None = None,
) -> Entity:
    """`is_personal` may widen the mention. `key` matches the keys and headers under which such data stands.

    `may_be` gets a term's kind and ending, and rules out everyday words before a stream is held for their sentence.
    """

    def match(text: Text, token: Token) -> Match | None:
        found = terms.find(text, token)
        if found is None or (may_be and not may_be(text, token, found[1], found[2])):
            return None
        mention = Mention(text, token.start, *found)
        return Match(mention.start, mention.end, name) if mention.kind == "said" or is_personal(mention) else None

    return Entity(
        name=name,
        presidio_name=name,
        label=label,
        identifies=False,
        triggers=terms.triggers,
        openings=terms.openings,
        heads=lambda header: key.fullmatch(f" {header}") is not None,
        match=match,
    )
