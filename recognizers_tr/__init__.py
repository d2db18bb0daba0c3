"""Finds Turkish personal data in whole texts and in streams. Importing it loads neither spaCy nor Presidio."""

from recognizers_tr._scan.stream import Stream
from recognizers_tr.canonical import canonical
from recognizers_tr.entities import ENTITIES, SECRETS, SPECIAL
from recognizers_tr.finding import Finding
from recognizers_tr.known import Known
from recognizers_tr.scanner import Scanner, find

__all__ = ["ENTITIES", "SECRETS", "SPECIAL", "Finding", "Known", "Scanner", "Stream", "canonical", "find"]
