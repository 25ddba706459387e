"""Slides as a PDF. Each picture's words lie over it as real text, for search and screen readers."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pygame
from fpdf import FPDF
from fpdf.enums import TextMode
from PIL import Image

from game.lecture.deck.deck import Deck
from game.ui import text as typesetting
from game.ui.canvas import Canvas, Placed

SLIDE = 960, 540
"""In points."""
A4 = 595, 842
MARGIN = 40

logging.getLogger("fontTools.subset").setLevel(logging.ERROR)  # It lists the tables it drops.


def picture_of(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


class Handout:
    def __init__(self, deck: Deck, size: tuple[int, int] = SLIDE) -> None:
        self._pdf, self._fonts = FPDF(unit="pt", format=size), dict[str, str]()
        self._pdf.set_auto_page_break(False)
        self._pdf.set_title(deck.title)
        self._pdf.set_lang(deck.language)
        self._section = ""

    def add_slide(self, canvas: Canvas, section: str, description: str) -> None:
        """A page, with a bookmark if it begins a section."""
        self._pdf.add_page()
        if section != self._section:
            self._pdf.start_section(section)
        self._section = section
        self._place(canvas, description, 0, 0, SLIDE[0])

    def add_question(self, title: str, parts: Sequence[tuple[Canvas, str]]) -> None:
        """A page to print: a question, over its answer or over lines to write one on."""
        pdf, width = self._pdf, A4[0] - 2 * MARGIN
        pdf.add_page()
        self._write(title, MARGIN, MARGIN + 14, 16)
        top, pitch = MARGIN + 34, width * SLIDE[1] / SLIDE[0] + 24
        for index, (canvas, description) in enumerate(parts):
            self._place(canvas, description, MARGIN, top + index * pitch, width)
        pdf.set_draw_color(190)
        for y in range(round(top + pitch + 24), A4[1] - MARGIN, 30) if len(parts) == 1 else ():
            pdf.line(MARGIN, y, MARGIN + width, y)

    def save(self, path: Path) -> None:
        path.write_bytes(self._pdf.output())

    def _place(self, canvas: Canvas, description: str, x: float, y: float, width: float) -> None:
        # Lossless: slides are mostly flat colour, and come to half the size that JPEG makes them.
        self._pdf.image(picture_of(canvas.surface), x, y, width, alt_text=description)
        scale = width / canvas.rect.w
        with self._pdf.local_context(text_mode=TextMode.INVISIBLE):
            for placed in canvas.placed:
                left, top, size = (scale * n for n in (*placed.ink.topleft, placed.pixels))
                for row, line in enumerate(_lines(placed)):
                    baseline = y + top + size * (0.93 + row * typesetting.LEADING)
                    self._write(line, x + left, baseline, size, scale * placed.ink.w)

    def _write(self, line: str, x: float, y: float, size: float, room: float = 1e9) -> None:
        """Smaller if need be: an equation's LaTeX is longer than its picture."""
        pdf = self._pdf
        size *= min(1, room / max(typesetting.width(line, 100) * size / 100, 1))
        for piece, file in typesetting.runs(line):
            if file not in self._fonts:
                self._fonts[file] = f"font{len(self._fonts)}"
                pdf.add_font(self._fonts[file], fname=file)
            pdf.set_font(self._fonts[file], size=size)
            pdf.text(x, y, piece)
            x += pdf.get_string_width(piece)


def _lines(placed: Placed) -> Sequence[str]:
    if placed.ink.h < 2 * placed.pixels or "\\" in placed.text:
        return [placed.text] if placed.text else []
    return typesetting.wrap(placed.text, placed.pixels, False, placed.box.w)
