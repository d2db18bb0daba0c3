"""One form for all the spellings of a value."""

from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr._scan.folding import fold
from recognizers_tr.entities import BY_NAME

_OWN_WAYS = {entity.name: entity.normalise for entity in BY_NAME.values() if entity.normalise}
_EXACT = frozenset(entity.name for entity in BY_NAME.values() if entity.exact)


def canonical(entity: str, value: str) -> str:
    """The normalised value: equal for all spellings of one value. An unknown entity loses case and separators."""
    return value if entity in _EXACT else normalise(entity, fold(value)) or value


def normalise(entity: str, folded: str) -> str:
    return _OWN_WAYS.get(entity, letters_and_digits)(folded)
