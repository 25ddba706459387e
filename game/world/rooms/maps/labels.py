"""What people write around a map: titles, keys, its size, and numbered rows and columns."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from string import ascii_uppercase

from game.errors import UserError

TextLine = tuple[int, str]  # Its number in the file, and its text.

_WORD = re.compile(r"[^\W\d_]{3,}|[^\W\x00-\x7f]")
_SIZE = re.compile(r"\s*([0-9]{1,4})(?:[\s,;x×]+([0-9]{1,4}))?[\s,;]*")
_ROW_LABEL = re.compile(r"\s*([0-9]+|[A-Za-z])(?::? |:)?")
_RULERS = ("0123456789", "1234567890", ascii_uppercase)


def is_written(line: str) -> bool:
    return bool(line.strip(' \t\N{NO-BREAK SPACE},;"'))


def middle(lines: Sequence[TextLine]) -> str:
    """A line that is surely a row of the map: the middle one, of those without words if any."""
    written = [line for _, line in lines if is_written(line)]
    written = [line for line in written[:40] if not _WORD.search(line[:200])] or written
    return written[len(written) // 2] if written else ""


def without_captions(lines: list[TextLine], walls: str = "") -> list[TextLine]:
    """Less the lines of words above and below the map, and a first line that gives its size."""
    row = middle(lines)
    usual = {*row, *walls, *"xXSEG"}
    separator = next((mark for mark in ",;\t" if mark in row), None)

    def is_caption(line: str) -> bool:
        if separator and sum(map(is_written, line.split(separator))) > row.count(separator):
            return False  # Every cell is filled: it is a row, or the columns' names.
        bare = line.strip()
        if bare[0] == bare[-1] and not bare[0].isalnum() and bare[0] in usual and " " not in bare:
            return False
        is_word = bare.rstrip(":").isalnum() and len(set(bare)) > 2 and not set(bare) & set(walls)
        if len(bare) == len(row.strip()) and " " not in bare and not (is_word or separator):
            return False
        is_stray = len(line) != len(row) and not set(bare) & (usual | set("#.01") | set(",;\t"))
        words = _WORD.findall(bare[:200])
        return any(set(word) - usual for word in words) or (is_stray and bare[0].isalpha())

    written = [at for at, (_, line) in enumerate(lines) if is_written(line)]
    rows = written
    for _ in ("from the top", "from the bottom"):
        rows = list(dropwhile(lambda at: is_caption(lines[at][1]), rows))[::-1]
    if not rows:
        return lines
    rule = set(lines[rows[0]][1].strip())
    is_wall = any(rule <= set(lines[at][1]) for at in rows[1:][-1:]) or rule <= usual
    if len(rows) > 1 and rows[0] > written[0] and rule in ({"="}, {"-"}) and not is_wall:
        del rows[0]  # A title's underline.
    for count in (1, 2):  # The two sides may have a line each.
        if len(rows) > count + 1 and _gives_size([lines[at][1] for at in rows], count, row):
            del rows[:count]
            break
    first = max((at + 1 for at in written if at < rows[0]), default=0)
    return lines[first : min((at for at in written if at > rows[-1]), default=None)]


def _gives_size(lines: Sequence[str], count: int, row: str) -> bool:
    size = _SIZE.fullmatch(" ".join(lines[:count]))
    is_odd = all(len(line.strip(" ,;\t")) != len(row.strip()) for line in lines[:count])
    return bool(size and is_odd and len(lines) - count in [int(x) for x in size.groups() if x])


def without_rulers(lines: list[TextLine]) -> list[TextLine]:
    """Less the numbers or letters along the top and the left of a drawing."""
    written = [at for at, (_, line) in enumerate(lines) if line.strip()]
    for at in written[:3]:  # Hundreds and tens may stand above the units.
        marks = lines[at][1].replace(" ", "").upper()
        is_ruler = any((ruler * len(marks)).startswith(marks) for ruler in _RULERS)
        if len(marks) > 3 and is_ruler and len(written) > 1:
            lines = lines[at + 1 :]
            break
    found = [_ROW_LABEL.match(line) for _, line in lines if line.strip()]
    labels = [label for label in found if label]
    if len(labels) == len(found) > 2 and _counts([label[1] for label in labels]):
        margin = min(label.end() for label in labels)
        is_ragged = any(label.end(1) > margin for label in labels)
        return [
            (number, _ROW_LABEL.sub("", line, 1) if is_ragged else line[margin:])
            for number, line in lines
        ]
    return lines


def headers(number: int, top: Sequence[str], left: Sequence[str], named: bool) -> tuple[bool, bool]:
    """Whether a table's first row, and its first column, are labels. Line `number` is `top`.

    Where the walls are `named`, any number may be a kind of floor.
    """
    while top and not top[-1]:
        top = top[:-1]
    if len(top) > 2 and len(left) > 2 and _counts(top[1:]) and _counts(left[1:]):
        is_corner = not top[0] or len(top[0]) > 1
        if len(top) > 3 or len(left) > 3 or is_corner:
            return True, True
    if len(top) > 2 and _counts(top):
        if top[0] == "0" and len(top) == 3:
            raise UserError(
                f"line {number} may number the columns, or be a row with a goal: "
                "delete it, or write the goal as G"
            )
        return True, len(left) > 3 and _counts(left[1:])
    if len(left) > 3 and _counts(left):
        return False, True
    if any({"2", "3", "4"} <= set(map(_as_counted, edge)) for edge in (top, left)) and not named:
        raise UserError(f"line {number}: the rows or columns seem to be numbered, but not in order")
    return False, False


def _counts(labels: Sequence[str]) -> bool:
    """Whether they run 0 1 2, 1 2 3, A B C or V1 V2 V3, up or down."""
    if stem := re.match(r"[^0-9]+(?=[0-9])", labels[0]):
        labels = [label.removeprefix(stem[0]) for label in labels]
    labels, places = [_as_counted(label) for label in labels], range(len(labels))
    runs = [str(i) for i in places], [str(i + 1) for i in places], [_letters(i) for i in places]
    return labels in runs or (len(labels) > 3 and labels[::-1] in runs)


def _as_counted(label: str) -> str:
    try:
        return f"{float(label):g}"
    except ValueError:
        return label.upper()


def _letters(index: int) -> str:
    """A spreadsheet's name for a column."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
