import pytest

from parser_core.trees.ids import renumbered


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1888.A,.7 1888.A,.7b 1888.A,.8 1888.A,.10", "1888.A,.7 1888.A,.8 1888.A,.9 1888.A,.10"),
        ("M,2.1 M,2.1b M,2.1bb M,2.1b2 M,3.2", "M,2.1 M,2.2 M,2.3 M,2.4 M,3.5"),
        (
            "1_t-1934;JP 1_t-1934;JPb 2_t-1934;JP 3_t-1934;JP",
            "1_t-1934;JP 2_t-1934;JP 3_t-1934;JP 4_t-1934;JP",
        ),
        ("A.008 A.008b A.009 B.001 B.003", "A.008 A.009 A.010 B.001 B.002"),
        ("A.1 - title A.2", "A.1 A.2 title A.3"),
        ("- -", "MY_TEXT,.1 MY_TEXT,.2"),
    ],
)
def test_the_number_that_counts_sentences_runs_on_and_all_else_stays(old, new):
    assert renumbered([name.strip("-") for name in old.split()], "my text.psd") == new.split()
