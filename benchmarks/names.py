"""Scores the models of names and addresses on a labelled set, and on real text that training did not see.

    python -m benchmarks.names [SET.jsonl] [--data DIR] [--unseen] [--cpu]

A row of the set has `text`, `kind`, `spans` of `start`, `end` and `entity`, and perhaps the bot's `question`.
It prints totals only, so that a blind set stays blind.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from unittest.mock import patch

from recognizers_tr import ENTITIES, Scanner, find, synthetic
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.vocabulary import FORM, FREQUENCY, LIST, SPELLING, VOCABULARY
from recognizers_tr.entities import identifies
from training.names import corpora

BLIND = Path(__file__).parent / "data/blind/names.jsonl"
Results = dict[str, list[bool]]
_OURS = ("PERSON", "ADDRESS")
_SCANNER = Scanner()


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def covered(text: str, start: int, end: int, question: str = "") -> bool:
    """One finding covers the whole value."""
    return any(found.start <= start and end <= found.end for found in _SCANNER.find(text, question=question))


def touched(text: str) -> bool:
    """A name or an identifier is marked. Talk of health is no false alarm."""
    return any(identifies(found.entity) for found in find(text))


def on_set(rows: list[dict], counts: Callable[[str], bool] = bool) -> Results:
    """By kind: each value that `counts`, whether it was covered; and each row with none, whether it was touched."""
    results = defaultdict(list)
    for row in rows:
        text = row["text"]
        for span in row["spans"]:
            if counts(text[span["start"] : span["end"]]):
                results[row["kind"]].append(covered(text, span["start"], span["end"], row.get("question", "")))
        if not row["spans"]:
            results[row["kind"]].append(touched(text))
    return results


def without_lists(rows: list[dict]) -> Results:
    """The rows' names with their words struck from every list. Of a word that is only a name, the spelling is left."""
    names = [row["text"][span["start"] : span["end"]] for row in rows for span in row["spans"]]
    struck = {}
    for word in re.findall("[a-z]+", fold(" ".join(names))):
        kind = VOCABULARY.kind(word)
        is_a_word = kind[FORM] not in "-koe"
        struck[word] = "-" + (kind[FORM : FREQUENCY + 1] if is_a_word else "-0") + kind[SPELLING:]
    # The names of `Yılmaz'a` and `Yılmaza` go together.
    struck |= {
        word: "-" + VOCABULARY.kind(word)[1:]
        for row in rows
        for word in re.findall("[a-z]+", fold(row["text"]))
        if word not in struck and word[: VOCABULARY.inflected(word)[1]] in struck
    }
    with patch.dict(VOCABULARY.kinds, struck):
        return on_set(rows)


def named(rows: list[dict]) -> list[dict]:
    return [row for row in rows if {span["entity"] for span in row["spans"]} == {"PERSON"}]


def on_real_text(data: Path) -> Results:
    results = defaultdict(list)
    for text, spans in corpora.wiki(data, held_out=True):
        names = [(start, end) for start, end, label in spans if label == "PERSON"]
        for start, end in names:
            size = "two or more words" if " " in text[start:end] else "one word"
            results[f"Wikipedia names of {size}, covered"].append(covered(text, start, end))
        results["PERSON findings there that overlap a labelled name"] += [
            any(start < found.end and found.start < end for start, end in names)
            for found in find(text)
            if found.entity == "PERSON"
        ]
    for text in corpora.hotel_reviews(data, held_out=True):
        if staff := corpora.ADDRESSED.search(text):
            results["Staff named in hotel reviews, covered"].append(covered(text, *staff.span(1)))
        else:
            results["Other hotel reviews, touched"].append(touched(text))
    reviews = corpora.supplement_reviews(data, held_out=True)
    results["Supplement reviews, touched"] = list(map(touched, reviews))
    long = [text.replace("I", "ı").replace("İ", "i").lower() for text in reviews if len(text) > 300]
    results["Those over 300 characters, put in lower case, touched"] = list(map(touched, long))
    addresses = [text.strip(" .") for text in corpora.texts(data / "university-addresses/addresses.jsonl", "address")]
    results["University addresses, covered"] = [covered(text, 0, len(text)) for text in addresses if len(text) > 1]
    return results


def newness(data: Path) -> Callable[[str], list[bool]]:
    """For each word of a name, whether no list has it and no name in the training text did."""
    from training.names.fit_names import samples
    from training.names.mixture import Mixture

    seen = {word for word, kind in VOCABULARY.kinds.items() if kind[LIST] in "GWBDSVgsFf"}
    for sample in samples(Mixture(data, random.Random(0))):
        seen.update(word for start, end, _ in sample.spans for word in sample.text.letters[start:end].split())
    return lambda name: [word not in seen for word in re.findall("[a-z]+", fold(name))]


def show(title: str, columns: dict[str, Results]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for measure in list(columns.values())[-1]:
        print(f"| {measure} | {' | '.join(_share(results.get(measure, [])) for results in columns.values())} |")


def _share(results: list[bool]) -> str:
    return f"{sum(results) / len(results):.1%} ({sum(results)}/{len(results)})" if results else ""


def pages(texts: Iterable[str]) -> list[str]:
    made = [""]
    for text in texts:
        made += [""] * (len(made[-1].encode()) > 1000)
        made[-1] += text + " "
    return made[:-1]


def customer_tables(count: int) -> list[str]:
    rng, columns = random.Random(0), ("PERSON", "PHONE", "EMAIL", "TCKN")
    rows = [";".join(map(synthetic.record(rng).__getitem__, columns)) for _ in range(count * 50)]
    lines = [f"{row};Ankara;{rng.randint(1, 9999)},50\n" for row in rows]
    return ["ad soyad;telefon;eposta;tckn;şehir;bakiye\n" + "".join(lines[first::count]) for first in range(count)]


def show_cpu(data: Path) -> None:
    """Each page is scanned once, after other text, so only those words are cached that a gateway would have met."""
    from benchmarks.recognizers_rivals import presidio

    others = Scanner(entity for entity in ENTITIES if entity not in _OURS)
    tools = {"Presidio": presidio(), "`find`": find, "Without names and addresses": others.find}
    texts = {
        "Supplement reviews": corpora.supplement_reviews(data, held_out=True),
        "BOUN prose": (data / "ud-turkish-boun/dev.txt").read_text(encoding="utf-8").splitlines(),
        "Wikipedia": [text for text, _ in corpora.wiki(data, held_out=True)],
        "Tables of 50 customers": customer_tables(11),
    }
    for tool in tools.values():
        tool("Ayşe Yılmaz, 0532 123 45 67, ayse@ornek.com")
    for page in pages(corpora.supplement_reviews(data, held_out=False) + corpora.unlabelled(data)[:1400]):
        find(page)
    print(f"\n| µs a KB | {' | '.join(tools)} | `find` to Presidio |\n|{'---|' * (len(tools) + 2)}")
    for name, some in texts.items():
        kilobytes, spent = pages(some), dict.fromkeys(tools, 0.0)
        for first in range(0, len(kilobytes), 10):
            for label, tool in tools.items():
                start = time.process_time()
                for page in kilobytes[first : first + 10]:
                    tool(page)
                spent[label] += time.process_time() - start
        costs = [each * 1e6 * 1024 / len("".join(kilobytes).encode()) for each in spent.values()]
        print(f"| {name} | {' | '.join(f'{cost:.0f}' for cost in costs)} | {costs[1] / costs[0]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", nargs="?", type=Path, default=BLIND)
    parser.add_argument("--data", type=Path, default=corpora.DATA, help="the folder of the public data")
    parser.add_argument("--unseen", action="store_true", help="also names that training never saw; needs `[train]`")
    parser.add_argument("--cpu", action="store_true", help="the cost beside Presidio's, and nothing else")
    arguments = parser.parse_args()
    for path in (arguments.set, arguments.data):
        if not path.exists():
            parser.error(f"{path} does not exist")
    if arguments.cpu:
        return show_cpu(arguments.data)
    rows = rows_of(arguments.set)
    columns = {"Struck from the lists": without_lists(named(rows))}
    if arguments.unseen:
        new = newness(arguments.data)
        columns["Every word unseen"] = on_set(named(rows), lambda name: all(new(name)))
        columns["Some word unseen"] = on_set(named(rows), lambda name: any(new(name)))
    show("Values covered, or harmless rows touched", columns | {"All": on_set(rows)})
    show("Real text", {"Result": on_real_text(arguments.data)})


if __name__ == "__main__":
    main()
