"""One module for each kind of personal data."""

from recognizers_tr.entities import address, card, email, iban, passport, person, phone, plate, tckn, vkn
from recognizers_tr.entities._entity import Entity

# Where two could claim a value, the earlier does.
_LIST = (
    tckn.ENTITY,
    iban.ENTITY,
    card.ENTITY,
    phone.ENTITY,
    vkn.ENTITY,
    passport.ENTITY,
    plate.ENTITY,
    email.ENTITY,
    address.ENTITY,
    person.ENTITY,
)
BY_NAME: dict[str, Entity] = {entity.name: entity for entity in _LIST}
ENTITIES: tuple[str, ...] = tuple(BY_NAME)


def identifies(name: str) -> bool:
    """An operator's own entity does."""
    return name not in BY_NAME or BY_NAME[name].identifies
