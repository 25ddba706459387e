"""A screen, and the stack that screens are kept on."""

import pygame

from game.ui.canvas import Canvas


class Scene:
    """One screen. While on top it gets `handle` for each event, then `update`, then `draw`."""

    overlay = False
    """Whether the screen beneath shows through, as under a dialog."""
    toast_lift: float | None = 0
    """Layout units that a toast keeps clear above the foot. With None it goes at the top."""
    stack: "SceneStack"
    """Set as the scene is pushed."""

    def handle(self, event: pygame.Event) -> None:
        """Answer a key, the mouse or a change of focus."""

    def update(self, seconds: float) -> None:
        """Let time pass. After a stall, `seconds` is the whole stall."""

    def draw(self, canvas: Canvas) -> None:
        """Draw on a cleared canvas, laying out from its size."""

    def on_pause(self) -> None:
        """Another scene has been pushed over this one, and gets its events and its time."""

    def on_resume(self) -> None:
        """This scene is on top again."""

    def on_exit(self) -> None:
        """This scene has left the stack for good."""

    def close(self) -> None:
        """Go back to the scene beneath."""
        self.stack.pop()


class SceneStack:
    def __init__(self) -> None:
        self._scenes: list[Scene] = []

    def __len__(self) -> int:
        return len(self._scenes)

    @property
    def top(self) -> Scene:
        """With none, a blank."""
        return self._scenes[-1] if self._scenes else Scene()

    def push(self, scene: Scene) -> None:
        self.top.on_pause()
        scene.stack = self
        self._scenes.append(scene)

    def pop(self) -> None:
        self._scenes.pop().on_exit()
        self.top.on_resume()

    def reset(self, scene: Scene) -> None:
        """Leave every scene, and start again from this one."""
        while self._scenes:
            self._scenes.pop().on_exit()
        self.push(scene)

    def draw(self, canvas: Canvas) -> None:
        """The top scene, and if that is an overlay, the nearest whole screen beneath it."""
        if self.top.overlay:
            next((s for s in reversed(self._scenes) if not s.overlay), Scene()).draw(canvas)
            canvas.placed.clear()  # Its words are veiled.
        self.top.draw(canvas)
