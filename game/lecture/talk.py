"""The lecturer's place, and the steps behind it, which are worked out while the window runs."""

import traceback
from collections.abc import Sequence
from concurrent.futures import wait

from game.lecture.drawing.step import Chapter, Step
from game.lecture.story.setup import Setup
from game.ui import equations
from game.ui.jobs import in_background


class Script:
    """One scene's steps for one setup. A background job adds to `steps`, and never changes one."""

    def __init__(self, chapter: Chapter, setup: Setup) -> None:
        self.steps: list[Step] = []
        self.wanted = True
        self._job = in_background(lambda: self._write(chapter, setup))

    @property
    def done(self) -> bool:
        return self._job.done()

    def wait(self, seconds: float | None = None) -> None:
        wait([self._job], seconds)

    def _write(self, chapter: Chapter, setup: Setup) -> None:
        try:
            for step in chapter.steps(setup):
                equations.typeset(step.equation)
                self.steps.append(step)
                if not self.wanted:
                    return
        except Exception as error:  # A talk in progress must outlive any one scene.
            traceback.print_exc()
            reason = f"The rest of this scene could not be worked out: {error}"[:130]
            self.steps.append(Step(reason, r"\ldots", lambda stage, box: None))


class Talk:
    """Each step that was shown keeps the setup it had, so rewinding also undoes changes."""

    def __init__(self, chapters: Sequence[Chapter], setup: Setup, scene: int = 0) -> None:
        self.chapters, self.setup = chapters, setup
        self.scene, self.index = scene, 0
        self._owed = 0  # Presses that wait for a scene to be worked out.
        self._shown = {(scene, 0): setup}
        self._scripts: dict[tuple[int, Setup], Script] = {}

    @property
    def script(self) -> Script:
        return self._script(self.scene, self.setup)

    def current(self) -> Step | None:
        """The step to show, or None while it is being worked out."""
        while self._owed and self._take_step():
            self.setup = self._shown.setdefault((self.scene, self.index), self.setup)
        script = self.script
        if script.done:
            self.index = min(self.index, len(script.steps) - 1)
            self._script(min(self.scene + 1, len(self.chapters) - 1), self.setup)
        return None if self._owed or self.index >= len(script.steps) else script.steps[self.index]

    def move(self, steps: int) -> None:
        self._owed += steps

    def jump(self, scene: int) -> None:
        """To the start of a scene, with the setup as it is now."""
        self.scene, self.index, self._owed = scene, 0, 0
        if self._shown.get((scene, 0)) != self.setup:
            self.change(self.setup)

    def change(self, setup: Setup) -> None:
        """From this step on."""
        here = self.scene, self.index
        self.setup = setup
        self._shown = {place: old for place, old in self._shown.items() if place < here}
        self._shown[here] = setup
        needed = {(scene, old) for (scene, _), old in self._shown.items()}
        for key in self._scripts.keys() - needed:
            self._scripts.pop(key).wanted = False

    def _take_step(self) -> bool:
        """Pay one of the presses that are owed. False if that has to wait."""
        way = 1 if self._owed > 0 else -1
        scene, index = self.scene, self.index + way
        done = self.script.done  # Read before the steps, which may be growing.
        if index < 0 and scene > 0:
            seen = [setup for place, setup in sorted(self._shown.items()) if place[0] == scene - 1]
            before = self._script(scene - 1, seen[-1] if seen else self.setup)
            if not before.done:
                return False
            scene, index = scene - 1, len(before.steps) - 1
        elif index >= len(self.script.steps):
            if not done:
                return False
            scene, index = scene + 1, 0
        if index < 0 or scene == len(self.chapters):
            self._owed = 0
        else:
            self.scene, self.index, self._owed = scene, index, self._owed - way
        return True

    def _script(self, scene: int, setup: Setup) -> Script:
        if (scene, setup) not in self._scripts:
            self._scripts[scene, setup] = Script(self.chapters[scene], setup)
        return self._scripts[scene, setup]
