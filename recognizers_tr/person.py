"""People's names."""

from recognizers_tr.finding import Match
from recognizers_tr.lexicon import GIVEN, SURNAMES
from recognizers_tr.text import Text, Token

TRIGGERS = GIVEN


def read(text: Text, token: Token) -> tuple[list[Match], int]:
    following = text.next(token.end) if token.word in GIVEN else None
    if following and following.gap == " " and (following.word in SURNAMES or text.capital(following)):
        return [Match(token.start, following.end, "PERSON", bare=True)], following.end
    return [], token.end
