import re
from pathlib import Path

import pytest


def test_the_examples_in_the_manual_run():
    manual = (Path(__file__).parents[2] / "docs" / "filters.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert names["path"].tolist() == names["xs"]
    assert names["regime"][[0, 1, 3, 4]].tolist() == [0, 0, 1, 1]
    belief = names["f"].belief()
    assert belief[3] == 0 and belief[11] == pytest.approx(9 * belief[10])
