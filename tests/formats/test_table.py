import pytest

from semframe.formats.table import read_rows


def rows(text):
    return list(read_rows("a.tsv", enumerate(text.splitlines(), 1)))


@pytest.mark.parametrize("before", [1, 500])
@pytest.mark.parametrize("cell", ["Two\nlines", "A\ttab", 'Says "hi"\n\nand goes'])
def test_a_quoted_cell_is_whole_wherever_it_stands(before, cell):
    quoted = cell.replace('"', '""')
    found = rows("1\tplain\n" * before + f'2\t"{quoted}"\n3\tlast\n')
    after = before + 2 + cell.count("\n")
    assert found[before:] == [(before + 1, ["2", cell]), (after, ["3", "last"])]


def test_quotes_that_mend_nothing_are_text():
    lines = [["1", '"Well'], ["2", 'he said"'], ["3", '"Go" now']]
    assert [fields for _, fields in rows("\n".join(map("\t".join, lines)))] == lines
