"""What the pack's scene says is true of the run that it shows."""

import pytest

from game.lecture.scenes import pack
from tests.game.lecture.test_walk import check_text


def share(text):
    return float(text.removesuffix("%")) / 100


def test_separate_beliefs_go_wrong_where_particles_do_not(scene):
    figures = {name: slide.step.figures for name, slide in scene("pack").items()}
    separate, others, sampled = (figures[x]["error"] for x in ("separate", "others", "particles"))
    assert share(others) > share(separate) > 0.2 > 0.06 > share(sampled)
    assert share(figures["equal"]["stuck"]) > share(figures["equal"]["goal"]) == pack.GOAL
    assert figures["answer"]["states"] == "8.9 trillion" and figures["answer"]["memory"] == "71 TB"


def test_times_that_were_not_measured_are_marked(scene, show):
    texts = [placed.text for placed in show(scene("pack")["answer"]).canvas.placed]
    assert sum(text.startswith("≈ ") for text in texts) == pack.MANY - pack.FEW


@pytest.mark.parametrize("progress", [0.0, 0.5, 1.0])
def test_every_step_can_be_read_throughout_with_few_particles(scene, show, progress):
    for name, slide in scene("pack", doublings=-4).items():
        check_text(show(slide, progress, belief=progress > 0).canvas, name)
