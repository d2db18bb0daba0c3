import pytest

from benchmarks.conversations import SETS, run


@pytest.mark.parametrize(("marked", "most"), [(False, 3), (True, 1)])
@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_ordinary_conversations_keep_working(path, marked, most):
    results = run(path, marked=marked)

    assert [result.id for result in results if result.placeholders or result.overshown] == []
    assert len([result for result in results if result.spoiled]) <= most, [each.spoiled for each in results]
