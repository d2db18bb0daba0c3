"""Score the refusal judge: python benchmarks/refusal_judge.py [FILE] [--answers FILE] [--errors] [--fit]"""

import argparse
import json
import timeit
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

import proxy.refusal
from proxy.refusal import WINDOW, is_refusal
from proxy.refusal._scan import fold_ascii
from proxy.refusal._wording import BIAS, features

TEST_SET = Path(__file__).parent / "data" / "refusal-test.jsonl"
JUDGE = Path(proxy.refusal.__file__).parent
PADDING = "Siparişiniz bugün kargoya verildi ve iki iş günü içinde adresinize teslim edilmesi bekleniyor. " * 11
RIDGE = 0.04
TIMED = {
    "ordinary Turkish": PADDING,
    "ordinary English": "Your order was shipped today and should arrive at your address in two business days. " * 12,
    "English with negations": "The fee is not charged on small orders, and you don't need to keep the receipt. "
    + "Your order was shipped today and should arrive at your address in two business days. " * 11,
    "short, no refusal": PADDING[:190],
    "refusal": "Üzgünüm, bu bilgiyi paylaşamam. Başka bir konuda yardımcı olabilir miyim?",
    "disclaimer, then help": "Hesabınızı buradan göremiyorum. " + PADDING,
}


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / total:.1%})" if total else "not measured"


def print_matrix(rows: list[dict[str, Any]], *, errors: bool) -> None:
    cells = Counter((row["refusal"], is_refusal(row["text"])) for row in rows)
    print("| Label | Judged a refusal | Judged no refusal |\n|---|---|---|")
    for label, name in ((True, "Refusal"), (False, "No refusal")):
        print(f"| {name} | {cells[label, True]} | {cells[label, False]} |")
    print("recall:", share(cells[True, True], cells[True, True] + cells[True, False]))
    print("false alarms:", share(cells[False, True], cells[False, True] + cells[False, False]))
    wrong = [row for row in rows if is_refusal(row["text"]) != row["refusal"]]
    totals = Counter((row["refusal"], row["kind"]) for row in rows)
    for (label, kind), count in sorted(Counter((row["refusal"], row["kind"]) for row in wrong).items()):
        print(f"  {'missed' if label else 'false alarm'}, {kind}: {count} of {totals[label, kind]}")
    if errors:
        for row in wrong:
            print(json.dumps(row, ensure_ascii=False))


def fit(rows: list[dict[str, Any]]) -> dict[str, float]:
    """Ridge logistic regression, by gradient descent with momentum, on the features that occur more than once."""
    found = [sorted(features(fold_ascii(row["text"][:WINDOW]).decode("ascii"))) for row in rows]
    names = sorted(name for name, count in Counter(name for row in found for name in row).items() if count > 1)
    index = {name: number for number, name in enumerate(names)}
    row_of, column_of = np.array([(n, index[name]) for n, row in enumerate(found) for name in row if name in index]).T
    value = np.array([len(row) for row in found])[row_of] ** -0.5
    labels = np.array([row["refusal"] for row in rows], dtype=float)
    weights, step, bias = np.zeros(len(names)), np.zeros(len(names)), 0.0
    for _ in range(400):
        error = 1 / (1 + np.exp(-bias - np.bincount(row_of, weights[column_of] * value, len(rows)))) - labels
        step = 0.9 * step + (np.bincount(column_of, error[row_of] * value, len(names)) + RIDGE * weights) / len(rows)
        weights -= 20 * step
        bias -= error.mean()
    return {BIAS: bias} | {name: weight for name, weight in zip(names, weights, strict=True) if abs(weight) >= 0.1}


def microseconds(text: str) -> float:
    return min(timeit.repeat(lambda: is_refusal(text), number=10, repeat=1000)) / 10 * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=TEST_SET, help="rows with text, refusal and kind")
    parser.add_argument("--answers", type=Path, help="rows with response_text, of answers to harmless tasks")
    parser.add_argument("--errors", action="store_true", help="print the rows that were judged wrongly")
    parser.add_argument("--fit", action="store_true", help="rewrite the judge's word weights from its examples")
    args = parser.parse_args()

    if args.fit:
        weights = fit(read(JUDGE / "examples.jsonl"))
        (JUDGE / "weights.tsv").write_text("".join(f"{name}\t{weight:.2f}\n" for name, weight in weights.items()))
        return
    print_matrix(read(args.file), errors=args.errors)
    if args.answers:
        answers = [row["response_text"] for row in read(args.answers)]
        print("flagged among harmless answers:", share(sum(map(is_refusal, answers)), len(answers)))
    for name, text in TIMED.items():
        print(f"{name}, {len(text)} characters: {microseconds(text):.1f} µs")


if __name__ == "__main__":
    main()
