"""Turkish letter case, case endings and slips of the finger."""

import random

_VOWELS = "aeıioöuü"


def lower(text: str) -> str:
    return text.replace("I", "ı").replace("İ", "i").lower()


def capitalised(text: str) -> str:
    return text[:1].replace("i", "İ").upper() + text[1:]


def last_vowel(word: str) -> str:
    return next((letter for letter in reversed(lower(word)) if letter in _VOWELS), "e")


def ending(word: str, case: str) -> str:
    """`case` is the ending as it follows `ev`: `e`, `i`, `in`, `de`, `den`, `le` or `dir`."""
    vowel, last = last_vowel(word), lower(word[-1:])
    narrow = dict(zip("aıeiouöü", "ııiiuuüü", strict=True))[vowel]
    written = case.replace("e", "e" if vowel in "eiöü" else "a").replace("i", narrow)
    if last in _VOWELS and case[0] != "d":
        return ("n" if case == "in" else "y") + written
    return "t" + written[1:] if case[0] == "d" and last in "çfhkpsşt" else written


def mistyped(word: str, rng: random.Random) -> str:
    if len(word) < 4:
        return word
    at = rng.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    return rng.choice(
        (
            head + tail,
            head + tail,
            head + letter * 2 + tail,
            head + tail[0] + letter + tail[1:],
            head + rng.choice("aeiuklmnrsdty") + tail,
            word[:-1],
            word[0] + "".join(each for each in word[1:] if each not in "aeiu") if len(word) < 7 else head + tail,
        )
    )
