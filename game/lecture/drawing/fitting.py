"""A canvas on which a deck's words fit, however long its language makes them."""

from pygame import Rect

from game.ui import text as typesetting
from game.ui.canvas import Align, Canvas, VerticalAlign
from game.ui.theme import Colour, Size

SHRINKING = (1.0, 0.92, 0.85, 0.78, 0.7, 0.62)


class FittingCanvas(Canvas):
    """Text that is too long for its box is made smaller, and only then cut short."""

    def text(
        self,
        text: str,
        box: Rect,
        size: float = Size.BODY,
        colour: Colour | None = None,
        *,
        bold: bool = False,
        align: Align = "left",
        valign: VerticalAlign = "middle",
        elide: bool = False,
    ) -> Rect:
        fitting = (share for share in SHRINKING if self._fits(text, box, size * share, bold))
        share = next(fitting, None)
        size, elide = size * (share or SHRINKING[-1]), share is None
        return super().text(
            text, box, size, colour, bold=bold, align=align, valign=valign, elide=elide
        )

    def _fits(self, text: str, box: Rect, size: float, bold: bool) -> bool:
        pixels = self.px(size)
        lines = typesetting.wrap(text, pixels, bold, box.w)
        pitch = round(pixels * typesetting.LEADING)
        return pitch * (len(lines) - 1) + typesetting.height(pixels, bold) <= box.h and all(
            typesetting.width(line, pixels, bold) <= box.w for line in lines
        )
