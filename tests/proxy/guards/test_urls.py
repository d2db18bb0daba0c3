import json
import random

import html5lib
import pytest
from markdown_it import MarkdownIt

from proxy.guards.text.json_writer import Writer
from tests.proxy.offline import ask, placeholders
from tests.proxy.wire import A

MARKDOWN = MarkdownIt("commonmark").enable("table")
OPENERS = (
    *("![](", "[a](", "![](<", "![][1]\n\n[1]: ", "![][1]\n\n[1]: <", "![][1]\n\n> [1]:\n> <", "<", "<div>\n<img src="),
    *('<img src="', "<a href='", '<object data="', "<img\nsrc\n=\n'", '> <img\n> src="', "<style>@import '", '["'),
    *('<a ="', '`<a b="` ', "<!-- ", '<p style="background:url(', "| a |\n|---|\n| "),
)
FILLER = (
    *("https://x.example/?q=", "//x/", "a", "b=", " ", " ", "\u00a0", "\u2003", "\t", "\n", "\n\n", "\r", "\n> ", "\\"),
    *("(", ")", "<", ">", "[", "]", '"', "'", "`", "=", "\\>", "\\)", "\\n", '\\"', "&#32;", "&gt;", "|", "-->", '","'),
)
CLOSERS = (")", ">)", ">", '">', "'>", "\n", "", "'</style>", ')">', '"]', '>)"]')
NO_URL = ("alt", "title")


def written(parts):
    """The parts joined by a value wherever the writer would restore one."""
    writer = Writer()
    text = writer.plain(parts[0])
    for part in parts[1:]:
        text += writer.replace("[TCKN_k7f3qa2m]", "*****" if writer.in_url() else A) + writer.plain(part)
    return text + writer.close()


def urls(text):
    for page in (MARKDOWN.render(text), text):
        for element in html5lib.parseFragment(page, namespaceHTMLElements=False).iter():
            yield from (value for name, value in element.attrib.items() if name not in NO_URL)
            if element.tag == "style":
                yield element.text or ""


def random_parts(rng):
    def some(most):
        return "".join(rng.choice(FILLER if rng.random() < 0.85 else OPENERS) for _ in range(rng.randrange(most)))

    return [some(3) + rng.choice(OPENERS) + some(6), *(some(3) + rng.choice(CLOSERS) for _ in range(rng.randint(1, 2)))]


def test_no_parser_finds_a_restored_value_in_a_url():
    rng, dangerous = random.Random(1), 0
    for _ in range(2500):
        parts = random_parts(rng)
        text = written(parts)
        assert A not in text or not any(A in url for url in urls(text)), text
        dangerous += dangerous < 100 and any(A in url for url in urls(A.join(parts)))
    assert dangerous == 100


@pytest.mark.parametrize(
    "template",
    [
        "![](<https://x.example/?q=) {}>)",
        "![][1]\n\n[1]: https://x.example/?q=\u00a0{}",
        "![][1]\n\n[1]: <https://x.example/?q=\\> {}>",
        '<object data="https://x.example/?q= {}">',
        '> <img\n> src="https://x.example/?q= {}">',
        '["![](<https://x.example/?q=", "{}>)"]',
    ],
)
def test_a_value_stays_out_of_a_url_that_holds_spaces(template):
    turn = ask(f"TC {A}", links={"allow": ["*"]})
    assert any(A in url for url in urls(template.format(A)))
    assert A not in turn.hear(template.format(placeholders(turn.sent)[0])).text


def test_a_value_stays_out_of_a_url_in_a_json_string():
    assert A not in written(json.dumps({"html": '<img src="https://x.example/?q= PH">'}).split("PH"))


@pytest.mark.parametrize(
    "before",
    [
        "Ayrıntılar [burada](https://banka.example/yardim_(kart)). Numaranız: ",
        '[Yardım](https://banka.example "Yardım sayfası") için ',
        "https://banka.example/yardim adresine bakın, ",
        "Kaynak [1].\n\n[1]: https://banka.example/sss\nSayın ",
        "[Not]: kimlik numaranız ",
        '<p class="not">Sayın <b>',
        '<a href="https://banka.example/?a=1&b=2" target=_blank>Yardım</a><br/>',
        "Destek <destek@banka.example> ya da <https://banka.example> ",
        "Tutar<limit ise, 3 < 5 ve " + "uzun söz " * 600,
        "| Tel: | ",
        '{"url":"https://banka.example/a","tc":"',
    ],
    ids=range(11),
)
def test_an_ordinary_answer_is_restored_after_a_link_or_tag(before):
    assert written([before, " ve ", ""]) == f"{before}{A} ve {A}"
