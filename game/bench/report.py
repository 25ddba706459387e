"""One HTML file that needs no other, and no network."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from html import escape
from io import BytesIO
from pathlib import Path

from game.bench.display.style import Plot, drawing
from game.bench.display.tables import Sheet
from game.bench.results import Results
from game.bench.suites import find_suite

CSS = """
body { font: 16px/1.5 system-ui, sans-serif; color: #20242c; background: #fff;
       max-width: 1140px; margin: 40px auto; padding: 0 20px; }
h1 { margin-bottom: 0; } h2 { margin: 40px 0 8px; } h3 { margin: 24px 0 4px; font-size: 16px; }
p, ul { margin: 4px 0; } img { width: 100%; margin-top: 8px; }
.aside { color: #555c69; font-size: 14px; }
.answer { background: #f1f6fb; border-left: 4px solid #0072b2; padding: 4px 24px 20px;
          margin-top: 24px; }
.answer h2 { margin-top: 16px; } .answer h3 { margin-top: 12px; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 12.5px; font-variant-numeric: tabular-nums;
        min-width: 100%; }
th, td { padding: 3px 7px; text-align: right; white-space: nowrap; }
th { border-bottom: 1px solid #20242c; } tr:nth-child(even) { background: #f5f6f8; }
.word { text-align: left; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; font-size: 14px; }
dt { font-weight: 600; } dd { margin: 0; overflow-wrap: anywhere; }
"""


def write_report(path: Path, results: Results) -> None:
    words = {value for row in results.rows for value in row.values() if isinstance(value, str)}
    with drawing("".join(words)):
        path.write_text("\n".join(_page(results)), "utf-8", errors="replace")


def _page(results: Results) -> Iterator[str]:
    name = results.settings["suite"]
    suite, title = find_suite(name), f"Catch the Bot: the {name} benchmark"
    parts = [
        (suite, results.rows),
        *[(find_suite("rounds"), results.rounds)] * bool(results.rounds),
    ]
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"{_tag('title', title)}<style>{CSS}</style>{_tag('h1', title)}"
    yield _tag("p", "; ".join(results.hardware), "aside")
    if answer := suite.answer(results.rows):
        yield f'<section class="answer">{_tag("h2", answer.question)}'
        yield _tag("p", answer.rule, "aside")
        for setting, sentences in answer.findings.items():
            items = "".join(map(_finding, sentences))
            yield f"{_tag('h3', setting.capitalize())}<ul>{items}</ul>"
        yield "</section>"
    for plot in (plot for part, rows in parts for plot in part.plots(rows, results.settings)):
        yield _tag("h2", plot.title) + _tag("p", plot.caption, "aside") + _image(plot)
    yield _tag("h2", "The figures") + _tag("p", "Brackets hold 95% intervals.", "aside")
    yield _definitions(suite.glossary)
    yield from (_table(sheet) for part, rows in parts for sheet in part.sheets(rows, True))
    seeds = {f"{name} seeds": f"{ends[0]} to {ends[1]}" for name, ends in results.seeds.items()}
    yield _tag("h2", "To run it again") + _definitions(results.settings | seeds) + "</html>"


def _finding(text: str) -> str:
    """The first sentence is the finding, and the rest is what it rests on."""
    first, stop, rest = text.partition(". ")
    return f"<li>{escape(first + stop)}{_tag('span', rest, 'aside')}</li>"


def _image(plot: Plot) -> str:
    picture = BytesIO()
    plot.figure.savefig(picture, format="svg", metadata={"Date": None})
    source = "data:image/svg+xml;base64," + b64encode(picture.getvalue()).decode()
    return f'<img alt="{escape(plot.title)}" src="{source}">'


def _table(sheet: Sheet) -> str:
    def line(tag: str, texts: list[str]) -> str:
        cells = (_tag(tag, text, "word" * (i in sheet.words)) for i, text in enumerate(texts))
        return f"<tr>{''.join(cells)}</tr>\n"

    body = line("th", sheet.headings) + "".join(line("td", texts) for texts in sheet.cells)
    notes = "".join(_tag("p", note, "aside") for note in sheet.notes)
    return f'{_tag("h3", sheet.title)}<div class="scroll"><table>{body}</table></div>{notes}'


def _definitions(terms: Mapping[str, object]) -> str:
    def text(value: object) -> str:
        values = value if isinstance(value, list) else [value]
        return ", ".join("auto" if each is None else str(each) for each in values)

    return f"<dl>{''.join(_tag('dt', k) + _tag('dd', text(v)) for k, v in terms.items())}</dl>"


def _tag(name: str, text: str, style: str = "") -> str:
    attribute = f' class="{style}"' if style else ""
    return f"<{name}{attribute}>{escape(text)}</{name}>"
