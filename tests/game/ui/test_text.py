from importlib.resources import files

import pygame
import pytest

from game.errors import UserError
from game.ui import text

WHITE = (255, 255, 255)


def pixels(line):
    return pygame.image.tobytes(text.render(line, 20, False, WHITE), "RGBA")


@pytest.mark.parametrize("title", ["粒子滤波", "パーティクル", "Sₜ の予測"])
def test_chinese_and_japanese_use_a_system_font(title):
    pygame.font.init()
    if not pygame.font.match_font(text.SYSTEM_FONTS):
        pytest.skip("no such font is installed")
    assert len({pixels(character) for character in title}) == len(set(title))  # Boxes are alike.
    assert text.render(title, 20, False, WHITE).size == (text.width(title, 20), text.height(20))


def test_text_without_spaces_is_wrapped_but_not_before_a_full_stop():
    sentence = "机器人藏在黑暗的房间里。" * 3
    for room in range(60, 200, 7):
        lines = text.wrap(sentence, 20, False, room)
        assert "".join(lines) == sentence and not any(line.startswith("。") for line in lines)
        assert max(text.width(line, 20) for line in lines) <= room


def test_a_preferred_font_goes_first_until_it_is_dropped():
    plain = pixels("Bot")
    text.prefer_font(str(files("assets") / "fonts" / "DejaVuSans-Bold.ttf"))
    preferred = pixels("Bot")
    text.prefer_font(None)
    assert preferred != plain == pixels("Bot")


@pytest.mark.parametrize("font", ["No Such Font", __file__])
def test_a_font_that_cannot_be_used_is_named(font):
    with pytest.raises(UserError, match="font"):
        text.prefer_font(font)
