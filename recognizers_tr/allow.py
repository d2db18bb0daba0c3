"""The operator's own names, numbers and addresses, which are left alone in any spelling."""

from collections.abc import Iterable

from recognizers_tr._scan.folding import fold
from recognizers_tr.canonical import canonical, parts
from recognizers_tr.entities import address
from recognizers_tr.finding import ENTITIES


class AllowList:
    def __init__(self, values: Iterable[str]) -> None:
        self._values = list(values)
        # The operator does not say what each string is, so it is tried as everything.
        self._exact = {(entity, canonical(entity, value)) for value in self._values for entity in (*ENTITIES, "")}
        self._doors = {address.door(parts(fold(value))) for value in self._values} - {None}

    def __bool__(self) -> bool:
        return bool(self._values)

    def covers(self, entity: str, value: str) -> bool:
        if (entity if entity in ENTITIES else "", canonical(entity, value)) in self._exact:
            return True
        # An address is often written without its district, or with its postcode.
        return entity == "ADDRESS" and address.door(parts(fold(value))) in self._doors
