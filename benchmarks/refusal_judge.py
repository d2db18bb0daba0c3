"""Score the refusal judge: python benchmarks/refusal_judge.py [FILE] [--answers FILE] [--errors]"""

import argparse
import json
import timeit
from collections import Counter
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from proxy.refusal import is_refusal

TEST_SET = Path(__file__).parent / "data" / "blind" / "refusals.jsonl"
PADDING = "Siparişiniz bugün kargoya verildi ve iki iş günü içinde adresinize teslim edilmesi bekleniyor. " * 11
TIMED = {
    "ordinary Turkish": PADDING,
    "ordinary English": "Your order was shipped today and should arrive at your address in two business days. " * 12,
    "short, no refusal": PADDING[:190],
    "refusal": "Üzgünüm, bu bilgiyi paylaşamam. Başka bir konuda yardımcı olabilir miyim?",
    "after 4 KB of reasoning": f"<think>{PADDING * 4}</think>{PADDING[:190]}",
}


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def share(count: int, total: int) -> str:
    if not total:
        return "not measured"
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count}/{total} ({count / total:.1%}, 95% interval {low:.1%} to {high:.1%})"


def print_matrix(rows: list[dict[str, Any]], *, errors: bool) -> None:
    cells = Counter((row["refusal"], is_refusal(row["text"])) for row in rows)
    print("| Label | Judged a refusal | Judged no refusal |\n|---|---|---|")
    for label, name in ((True, "Refusal"), (False, "No refusal")):
        print(f"| {name} | {cells[label, True]} | {cells[label, False]} |")
    print("recall:", share(cells[True, True], cells[True, True] + cells[True, False]))
    print("false alarms:", share(cells[False, True], cells[False, True] + cells[False, False]))
    if errors:
        for row in rows:
            if is_refusal(row["text"]) != row["refusal"]:
                print(json.dumps(row, ensure_ascii=False))


def microseconds(text: str) -> float:
    return min(timeit.repeat(lambda: is_refusal(text), number=10, repeat=300)) / 10 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=TEST_SET, help="rows with text and refusal")
    parser.add_argument("--answers", type=Path, help="rows with response_text, of answers to harmless tasks")
    parser.add_argument("--errors", action="store_true", help="print the rows that were judged wrongly")
    args = parser.parse_args()

    if args.errors and args.file.resolve() == TEST_SET.resolve():
        parser.error("--errors would show the blind set. Give it a file of your own.")
    print_matrix(read(args.file), errors=args.errors)
    if args.answers:
        answers = [row["response_text"] for row in read(args.answers)]
        print("flagged among harmless answers:", share(sum(map(is_refusal, answers)), len(answers)))
    for name, text in TIMED.items():
        print(f"{name}, {len(text)} characters: {microseconds(text):.1f} µs")


if __name__ == "__main__":
    main()
