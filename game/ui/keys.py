"""What a key means on any keyboard layout. The window applies it, so scenes just read `key`."""

from string import ascii_lowercase

import pygame

HELP = (pygame.K_h, pygame.K_F1, pygame.K_QUESTION)

_SIGNS = frozenset("+-=?.[]")
_US_LAYOUT = {
    **dict(enumerate(map(ord, ascii_lowercase), pygame.KSCAN_A)),
    pygame.KSCAN_LEFTBRACKET: pygame.K_LEFTBRACKET,
    pygame.KSCAN_RIGHTBRACKET: pygame.K_RIGHTBRACKET,
    pygame.KSCAN_PERIOD: pygame.K_PERIOD,
}
_DISPLACED = {
    (pygame.KSCAN_Q, pygame.K_SEMICOLON),  # Greek
    (pygame.KSCAN_Q, pygame.K_SLASH),  # Hebrew
    (pygame.KSCAN_PERIOD, pygame.K_COLON),  # French, where a clicker's blank key lands
}


def meaning(event: pygame.Event) -> int:
    """A sign goes by what it types, a Latin letter by its cap, and another script by its place."""
    typed = getattr(event, "unicode", "")
    if typed in _SIGNS:
        return ord(typed)
    if event.key > 127 or (event.scancode, event.key) in _DISPLACED:
        return _US_LAYOUT.get(event.scancode, int(event.key))
    return int(event.key)


def digit(event: pygame.Event) -> int | None:
    """0 for the key 1, up to 9 for the key 0: by its place on the top row, or on the keypad."""
    for first in (pygame.KSCAN_1, pygame.KSCAN_KP_1):
        if first <= event.scancode < first + 10 and event.key not in map(ord, _SIGNS):
            return int(event.scancode - first)
    return None
