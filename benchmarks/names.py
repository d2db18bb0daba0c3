"""Scores the models of names and addresses on a labelled set, and on real text that training did not see.

    python -m benchmarks.names [SET.jsonl] [--data DIR] [--cpu]

A row of the set has `text`, `kind`, `spans` of `start`, `end` and `entity`, and perhaps the bot's `question`.
`unseen` says which words of its names are meant to be in no list: `both`, or the `surname`.
It prints totals only, so that a blind set stays blind.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from recognizers_tr import ENTITIES, Scanner, find, synthetic
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.vocabulary import LIST, VOCABULARY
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


def on_set(rows: list[dict]) -> Results:
    """By kind: each value, whether it was covered; and each row with none, whether it was touched."""
    results = defaultdict(list)
    for row in rows:
        text = row["text"]
        results[row["kind"]] += [
            covered(text, span["start"], span["end"], row.get("question", "")) for span in row["spans"]
        ] or [touched(text)]
    return results


def unlisted(rows: list[dict], unseen: str) -> list[dict]:
    """The rows of this sort, without those whose names a list has after all."""

    def is_new(name: str) -> bool:
        words = re.findall("[a-z]+", fold(name))[0 if unseen == "both" else -1 :]
        return all(VOCABULARY.kind(word)[LIST] not in "GWBDSVgsFf" for word in words)

    return [
        row
        for row in rows
        if row.get("unseen") == unseen
        and all(is_new(row["text"][each["start"] : each["end"]]) for each in row["spans"])
    ]


def without_surname(row: dict) -> dict:
    """The row with its first name cut to one word. An ending stays as the surname had it."""
    text, span = row["text"], row["spans"][0]
    end = span["start"] + len(text[span["start"] : span["end"]].split()[0])
    return row | {"text": text[:end] + text[span["end"] :], "spans": [span | {"end": end}]}


def by_newness(rows: list[dict]) -> dict[str, Results]:
    both = unlisted(rows, "both")
    return {
        "Given name alone, in no list": on_set(list(map(without_surname, both))),
        "Both in no list": on_set(both),
        "Surname in no list": on_set(unlisted(rows, "surname")),
    }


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
    parser.add_argument("--cpu", action="store_true", help="the cost beside Presidio's, and nothing else")
    arguments = parser.parse_args()
    for path in (arguments.set, arguments.data):
        if not path.exists():
            parser.error(f"{path} does not exist")
    if arguments.cpu:
        return show_cpu(arguments.data)
    rows = rows_of(arguments.set)
    show("Values covered, or harmless rows touched", by_newness(rows) | {"All": on_set(rows)})
    show("Real text", {"Result": on_real_text(arguments.data)})


if __name__ == "__main__":
    main()
