"""The lecturer's place in a deck, and its slides, which are worked out while the window runs."""

import traceback
from collections.abc import Iterator
from concurrent.futures import wait

from game.lecture.deck.deck import Chapter, Deck, Place
from game.lecture.drawing.slide import Slide, compose
from game.lecture.drawing.step import Step
from game.lecture.scenes import SCENES
from game.lecture.story.setup import Setup
from game.ui.jobs import in_background


def slides(chapter: Chapter, setup: Setup, names: set[str]) -> Iterator[tuple[str, Slide]]:
    """As they are worked out. The scene runs no further than these steps need."""

    def steps() -> Iterator[Step]:
        yield Step("", lambda stage, box: None)  # For those that are all the deck's own.
        yield from SCENES[chapter.name](setup, chapter.words)

    waiting = set(names)
    for step in steps():
        for name in [name for name in waiting if chapter.texts[name].source == step.name]:
            waiting.remove(name)
            yield name, compose(chapter, name, step)
        if not waiting:
            return


def setup_of(chapter: Chapter, name: str, setup: Setup) -> Setup:
    """With the what-if that the deck gives this step."""
    saved = chapter.texts[name].what_if
    return saved.under(setup) if saved else setup


class Script:
    """One scene's slides for one setup. A background job adds to them, and never changes one."""

    def __init__(self, chapter: Chapter, setup: Setup) -> None:
        self.slides: dict[str, Slide] = {}
        self.wanted = True
        self._job = in_background(lambda: self._write(chapter, setup))

    @property
    def done(self) -> bool:
        return self._job.done()

    def wait(self, seconds: float | None = None) -> None:
        wait([self._job], seconds)

    def _write(self, chapter: Chapter, setup: Setup) -> None:
        try:
            for name, slide in slides(chapter, setup, set(chapter.steps)):
                self.slides[name] = slide
                if not self.wanted:
                    return
        except Exception as error:  # A talk in progress must outlive any one scene.
            traceback.print_exc()
            reason = chapter.words("failed", reason=str(error)[:100])
            blank = Step("", lambda stage, box: None)
            for name in set(chapter.steps) - self.slides.keys():
                self.slides[name] = Slide(reason, "", "", "", "", None, blank, chapter.words)


class Talk:
    """Each step that was shown keeps the setup it had, so rewinding also undoes changes."""

    def __init__(self, deck: Deck, place: Place = (0, 0)) -> None:
        self.deck, self.setup, self.place = deck, deck.setup, place
        self._shown = {place: deck.setup}
        self._scripts: dict[tuple[int, Setup], Script] = {}

    def script(self, place: Place) -> Script:
        key = self._key(place, self._shown.get(place, self.setup))
        if key not in self._scripts:
            self._scripts[key] = Script(self.deck.chapters[place[0]], key[1])
        return self._scripts[key]

    def slide(self, place: Place) -> Slide | None:
        """None while it is being worked out."""
        return self.script(place).slides.get(self.deck.chapters[place[0]].steps[place[1]])

    def current(self) -> Slide | None:
        """Once this scene is ready, work begins on the next."""
        if self.script(self.place).done and self.place[0] + 1 < len(self.deck.chapters):
            self.script((self.place[0] + 1, 0))
        return self.slide(self.place)

    @property
    def setup_here(self) -> Setup:
        return self._key(self.place, self.setup)[1]

    def neighbour(self, way: int) -> Place | None:
        places = self.deck.places
        at = places.index(self.place) + way
        return places[at] if 0 <= at < len(places) else None

    def move(self, way: int) -> None:
        self.place = self.neighbour(way) or self.place
        self.setup = self._shown.setdefault(self.place, self.setup)

    def jump(self, scene: int) -> None:
        """To the start of a scene, with the setup as it is now."""
        self.place = scene, 0
        if self._shown.get(self.place) != self.setup:
            self.change(self.setup)

    def change(self, setup: Setup) -> None:
        """From this step on."""
        self.setup = setup
        self._shown = {place: old for place, old in self._shown.items() if place < self.place}
        self._shown[self.place] = setup
        needed = {self._key(place, old) for place, old in self._shown.items()}
        for key in self._scripts.keys() - needed:
            self._scripts.pop(key).wanted = False

    def _key(self, place: Place, setup: Setup) -> tuple[int, Setup]:
        chapter = self.deck.chapters[place[0]]
        return place[0], setup_of(chapter, chapter.steps[place[1]], setup)
