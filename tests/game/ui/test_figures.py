import pytest

from game.ui.figures import about, duration, large


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (large, 0, "0"),
        (large, 999_999, "999,999"),
        (large, 256**4, "4.29 billion"),
        (large, 999_999_999, "1 billion"),
        (about, 0.0341, "0.034"),
        (about, 999_999, "1 million"),
        (about, 3.14e17, "3×10¹⁷"),
        (duration, 999.9e-6, "1 ms"),
        (duration, 69e-6, "69 µs"),
    ],
)
def test_a_figure_is_short_and_rounds_into_the_next_unit(write, value, text):
    assert write(value) == text
