"""A deck's text, with its figures and symbols filled in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from game.lecture.story.names import low
from game.ui import figures as written

SYMBOLS = ("S", "s", "X", "x")
"""The state and a value of it; a reading that is still to be drawn, and one that was heard."""

_IN_TEXT = re.compile(r"\{(\{\w+\})\}|\{([^\W\d]\w*)(?:\|([^|{}]*)\|([^|{}]*))?\}")
"""{name}, {name|singular|plural}, or {{name}} for the braces themselves."""
_IN_EQUATION = re.compile(r"\\figure\{(\w*)\}|\\([SsXx])(?![a-zA-Z])")
_LONG = {"le": "leq", "ge": "geq", "implies": "Longrightarrow", "iff": "Longleftrightarrow"}
"""Everyday LaTeX that mathtext knows by another name."""
_SHORT = re.compile(rf"\\({'|'.join(_LONG)})(?![a-zA-Z])")


def figures_in(text: str, equation: bool = False) -> list[str]:
    """The names of the figures and symbols that a text asks for."""
    if equation:
        return [figure or symbol for figure, symbol in _IN_EQUATION.findall(text)]
    return [found[2] for found in _IN_TEXT.finditer(text) if found[2]]


@dataclass(frozen=True, eq=False)
class Words:
    """What one scene may write on its pictures. `words("alive", n=3)` is the label `alive`."""

    labels: Mapping[str, Any]
    names: Mapping[str, Any]
    symbols: Mapping[str, str]

    def __call__(self, label: str, **figures: object) -> str:
        return self.fill(self.labels[label], figures)

    def each(self, label: str, **figures: object) -> list[str]:
        """A label that is a list."""
        return [self.fill(text, figures) for text in self.labels[label]]

    def fill(self, text: str, figures: Mapping[str, object]) -> str:
        """In one pass, so that a figure is never taken for a template."""

        def filled(found: re.Match[str]) -> str:
            braces, name, singular, plural = found.groups()
            if braces:
                return braces
            value = self.symbols.get(name) or _figure(figures[name])
            return value if singular is None else singular if value == "1" else plural

        return _IN_TEXT.sub(filled, text)

    def equation(self, latex: str, figures: Mapping[str, object]) -> str:
        def filled(found: re.Match[str]) -> str:
            if found[2]:
                return f"{{{self.symbols[found[2]]}}}"
            return r"\text{" + re.sub(r"[\\{}$]", " ", _figure(figures[found[1]])) + "}"

        return _IN_EQUATION.sub(filled, _SHORT.sub(lambda name: "\\" + _LONG[name[1]], latex))

    def state(self, beat: int) -> str:
        return self.symbols["S"] + low(beat)

    def reading(self, beat: int) -> str:
        return self.symbols["x"] + low(beat)

    def belief(self, beat: int, heard: int) -> str:
        """P(S₁), P(S₂ | x₁) or P(S₆ | x₁…x₅)."""
        first, last = self.reading(1), self.reading(heard)
        given = ("", f" | {first}", f" | {first}, {last}", f" | {first}…{last}")[min(heard, 3)]
        return f"P({self.state(beat)}{given})"

    def band(self, band: int) -> str:
        return self.fill(self.names["bands"][band], {})

    def method(self, name: str) -> str:
        """A student's file is not named, since its name may be the student's."""
        return self.fill(self.names.get(name, self.labels["student"]), {})

    def about(self, value: float) -> str:
        """To two figures: 4,600, or 3.1 million."""
        large = dict(zip(("million", "billion", "trillion"), self.each("large"), strict=True))
        return " ".join(large.get(word, word) for word in written.about(value).split())


def _figure(value: object) -> str:
    """A number stays on one line with its unit."""
    text = f"{value:,}" if isinstance(value, Integral) else str(value)
    return re.sub(r"(?<=\d) (?=[µm]?s$)", "\N{NO-BREAK SPACE}", text)
