"""One module for each kind of personal data."""

from recognizers_tr.entities import (
    address,
    birth_date,
    card,
    card_expiry,
    conviction,
    customer_no,
    cvv,
    email,
    health,
    iban,
    id_serial,
    ip,
    membership,
    origin,
    otp,
    passport,
    password,
    person,
    phone,
    plate,
    religion,
    sexual_life,
    tckn,
    vkn,
)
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
    ip.ENTITY,
    id_serial.ENTITY,
    birth_date.ENTITY,
    card_expiry.ENTITY,
    otp.ENTITY,
    cvv.ENTITY,
    password.ENTITY,
    customer_no.ENTITY,
    email.ENTITY,
    address.ENTITY,
    person.ENTITY,
    sexual_life.ENTITY,
    health.ENTITY,
    religion.ENTITY,
    membership.ENTITY,
    conviction.ENTITY,
    origin.ENTITY,
)
BY_NAME: dict[str, Entity] = {entity.name: entity for entity in _LIST}
ENTITIES: tuple[str, ...] = tuple(BY_NAME)
SECRETS = frozenset(entity.name for entity in _LIST if entity.secret)
SPECIAL = frozenset(entity.name for entity in _LIST if not entity.identifies)
"""KVKK's special categories."""


def identifies(name: str) -> bool:
    """An operator's own entity does."""
    return name not in BY_NAME or BY_NAME[name].identifies
