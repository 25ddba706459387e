"""The scenes, in the order in which they are taught."""

from game.lecture.scenes import room
from game.lecture.step import Chapter

CHAPTERS = (Chapter("room", "The dark room", room.steps),)


def heading(scene: int) -> str:
    return f"{scene + 1}  {CHAPTERS[scene].title}"
