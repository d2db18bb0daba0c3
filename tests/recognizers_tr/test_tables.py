import csv
import io
import random

import pytest

from recognizers_tr import Scanner, find
from tests.recognizers_tr.test_stream import assert_same_as_whole

CELLS = {
    "vergi_no": lambda rng: str(rng.randint(10**9, 10**10 - 1)),
    "Müşteri Vergi No": lambda rng: str(rng.randint(10**9, 10**10 - 1)),
    "pasaport_no": lambda rng: rng.choice(("U", "AB", "")) + str(rng.randint(10**7, 10**8 - 1)),
    "soyad": lambda rng: rng.choice(("Zıvalı", "KUŞÇUBAŞI", "hrytsenko", "Kara", "da Costa", "Ak")),
}


def separated(separator, quoting=csv.QUOTE_MINIMAL):
    def write(rows):
        out = io.StringIO()
        csv.writer(out, delimiter=separator, quoting=quoting).writerows(rows)
        return out.getvalue()

    return write


def markdown(rows):
    lines = ["| " + " | ".join(row).replace("\n", " ") + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


FORMS = {
    "csv": separated(","),
    "quoted": separated(",", csv.QUOTE_ALL),
    "tsv": separated("\t"),
    "markdown": markdown,
    "title and empty rows": lambda rows: "Liste;;;\n" + separated(";")(rows).replace("\r\n", "\n\n"),
    "in a request": lambda rows: "Bak, şunu özetle: " + separated(",")(rows) + "\nSağ ol, çok acil, Olur Mu, bilmem",
    "in JSON": lambda rows: '{"csv": "' + separated(";")(rows).replace("\r\n", "\\n").replace('"', '\\"') + '"}',
    "one column": lambda rows: "\n".join(row[2] for row in rows),
}


def table(column, form):
    rng = random.Random(0)
    values = [CELLS[column](rng) for _ in range(100)]
    notes = ("", "acil, bekliyor", 'iki\n"satır"', "Telefon", "uzun " * 150)
    rows = [[str(index), rng.choice(notes), value, "açık"] for index, value in enumerate(values)]
    return FORMS[form]([["sıra", "not", column, "durum"], *rows]), values


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("column", CELLS)
def test_a_header_holds_for_its_whole_table(column, form):
    text, values = table(column, form)

    assert [text[f.start : f.end] for f in find(text)] == values
    assert_same_as_whole(Scanner(), [text[at : at + 37] for at in range(0, len(text), 37)])


def test_a_new_header_ends_the_old_one():
    text = "soyad;şehir\nZıvalı;Van\n\nsipariş no;ürün\n5321234567;Masa\nYok;Sehpa\n"

    assert [text[f.start : f.end] for f in find(text)] == ["Zıvalı"]


@pytest.mark.parametrize(
    "table",
    [
        "Ad Soyad      Müşteri No    Tutar\nUmut Kuzu     48291377      1250\nCan Erik      55018264      90\n",
        "    Ad Soyad  Müşteri No  Tutar\n0  Umut Kuzu    48291377   1250\n1   Can Erik    55018264     90\n",
        "Ad Soyad    Müşteri No  Tutar\n----------  ----------  -----\nUmut Kuzu   48291377    1250\n"
        "Can Erik    55018264    90",
    ],
)
def test_a_header_holds_in_a_table_that_is_aligned_with_spaces(table):
    assert [table[found.start : found.end] for found in Scanner().find(table)] == [
        "Umut Kuzu",
        "48291377",
        "Can Erik",
        "55018264",
    ]
    for cut in range(len(table)):
        assert_same_as_whole(Scanner(), [table[:cut], table[cut:]])


@pytest.mark.parametrize("border", [";", ",", " | "])
def test_cells_that_are_read_by_their_header_alone_are_whole_for_any_cut(border):
    values = ["Ayşe Kaya", "+90 (532) 123 45 67", "ayse.kaya@ornek.com.tr", "10000000146", "TR330006100519786457841326"]
    rows = [["ad soyad", "telefon", "eposta", "tckn", "iban", "bakiye"], *[[*values, "1250.50"]] * 2]
    table = "\n".join(map(border.join, rows))

    assert [table[found.start : found.end] for found in Scanner().find(table)] == values * 2
    for cut in range(len(table)):
        assert_same_as_whole(Scanner(), [table[:cut], table[cut:]])
