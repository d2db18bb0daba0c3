import pytest

from benchmarks.conversations import BLIND, SETS, run

MOST_SPOILED = {
    "shop-insurer-telecom-2": (6, 3),
    "airline-utility": (1, 0),
    "bank-hospital": (3, 1),
    "shop-insurer-telecom": (9, 6),
}


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_ordinary_conversations_keep_working(path, marked):
    most = MOST_SPOILED[path.stem.removeprefix("conversations-")][marked]

    results = run(path, marked=marked)

    assert [result.id for result in results if result.placeholders or result.overshown] == []
    assert len([result for result in results if result.spoiled]) <= most, [each.spoiled for each in results]


@pytest.mark.parametrize(("marked", "most"), [(False, 14), (True, 7)])
def test_the_blind_set_keeps_its_figures(marked, most):
    results = run(BLIND, marked=marked)

    # Only totals may be shown.
    spoiled = sum(bool(result.spoiled) for result in results)
    shown = sum(result.placeholders + result.overshown for result in results)
    assert shown == 0
    assert spoiled <= most
