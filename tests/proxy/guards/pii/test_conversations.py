import pytest

from benchmarks.conversations import SETS, run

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
