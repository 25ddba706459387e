"""Every key of a round, and what the card and the help say of it. `Hunt` says what each does."""

from enum import Enum

import pygame

from game.ui import keys, widgets

RUNNING = pygame.KMOD_SHIFT
LOOKING = pygame.KMOD_CTRL | pygame.KMOD_ALT


class Key(Enum):
    """One with no codes is a direction, a modifier or the mouse, which `Controls` follows."""

    STEP = "Arrows", (), "step (or WASD)", "", "Step, or WASD. A click walks there"
    MOVE_AIM = "Arrows", (), "move the aim"
    CLICK = "Click", (), "walk there, or throw"
    RUN = "Shift", (), "run {} cells", "run", "Run, in a large room"
    LOOK = "Ctrl", (), "+ arrow: preview", "", "With an arrow: preview that step"
    AIM = "Space", (pygame.K_SPACE,), "aim, then throw", "aim", "Aim, then throw. Or click"
    THROW = "Space", (pygame.K_SPACE,), "throw", "throw"
    USE = "Space", (pygame.K_SPACE,), "use", "use"
    LISTEN = "Enter", widgets.ENTER, "listen", "listen", "Listen now"
    DROP = "M", (pygame.K_m,), "drop microphone", "mic", "Drop a microphone, if you have one"
    HUNCH = "G", (pygame.K_g,), "hunch, {} left", "hunch", "Play a hunch, in Night Shift"
    PEEK = "L", (pygame.K_l,), "peek (−{}), {} left", "peek", "Peek at the glow, in a blackout"
    WIRE = "T", (pygame.K_t,), "lay the tripwire", "wire"
    PEBBLE = "B", (pygame.K_b,), "throw a pebble", "pebble"
    REWIND = "U", (pygame.K_u,), "rewind the filter", "rewind"
    TURN = "X", (pygame.K_x,), "turn what you aim", "turn"
    NEXT_BOT = "Tab", (pygame.K_TAB,), "one bot's glow", "bots", "Show one bot's glow"
    VIEW = "V", (pygame.K_v,), "change the view", "view", "Change the view of a large room"
    FILTER = "F", (pygame.K_f,), "swap filter", "filter", "Swap the filter (Shift: back)"
    MORE = "+", widgets.MORE, "more particles", "", "More particles, or with − fewer"
    FEWER = "−", widgets.FEWER, "fewer particles"
    RETRY = "R", (pygame.K_r,), "retry", "retry", "Retry"
    HELP = "H", keys.HELP, "help", "help"
    PUT_AWAY = "Esc", (pygame.K_ESCAPE,), "put it away", "cancel"
    PAUSE = "Esc", (pygame.K_ESCAPE, pygame.K_p), "pause", "pause", "Pause"

    def __init__(
        self, cap: str, codes: tuple[int, ...], meaning: str, word: str = "", help_line: str = ""
    ) -> None:
        """A `word` earns it a place in the narrow layout, and a `help_line` one in the help."""
        self.cap, self.codes, self.meaning = cap, codes, meaning
        self.word, self.help_line = word, help_line

    def pressed(self, event: pygame.Event) -> bool:
        """On some layouts a letter lies where WASD does, and then it is a step."""
        return widgets.pressed(event, *self.codes) and not widgets.direction(event)


PRACTICE = (Key.FILTER, Key.MORE, Key.FEWER, Key.RETRY)
"""These do nothing in a round that binds, as a daily's and a Night Shift's do."""
AFTERWARDS = (Key.RETRY, Key.HELP, Key.VIEW, Key.NEXT_BOT)
"""These still work once the round is over."""
