from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_folder_is_a_heap():
    modules = [path for top in ("filters", "game") for path in (ROOT / top).rglob("[a-z]*.py")]
    counts = Counter(str(path.parent.relative_to(ROOT)) for path in modules)
    assert len(counts) > 10
    assert {folder: count for folder, count in counts.items() if count > 16} == {}
