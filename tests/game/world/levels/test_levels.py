import numpy as np
import pytest

from game.errors import UserError
from game.world.levels.campaign import campaign, find_level
from game.world.levels.level import sandbox
from game.world.levels.level_file import read_level
from game.world.levels.prompts import Prompt, current_prompt
from game.world.model.sensors import Signals
from game.world.players.scripted import Autoplay
from game.world.rounds.round import Round
from game.world.rounds.rules import DROP, LISTEN, Action, Beat

SAMPLE = '''\
title = "Cellar"
bots = ["shy", "roomba"]
room = """
..#..
.....
"""
start = [2, 1]
nets = 4

[[prompts]]
when = "start"
text = "Quiet Now"

[[prompts]]
when = "near"
text = "Close"
'''


@pytest.mark.parametrize("level", campaign(), ids=lambda level: level.name)
def test_every_level_is_complete_and_the_planner_can_win_it(level):
    assert all((level.title, level.idea, level.prompts, level.par < level.beats))
    assert any(Autoplay(level, "planner", seed).finish().now.won for seed in range(5000, 5005))


def test_a_level_is_found_by_name_or_number_and_a_slip_gets_the_nearest():
    assert find_level("SHY") is find_level("5") is campaign()[4]
    with pytest.raises(UserError, match="did you mean `roomba`"):
        find_level("rumba")
    with pytest.raises(UserError, match=r"mine\.toml: No such file"):
        find_level("mine.toml")


def test_stars_go_by_par():
    level = find_level("shy")
    beats = level.par, level.par + 1, 2 * level.par
    assert [level.stars(True, taken) for taken in beats] == [3, 2, 1]
    assert level.stars(False, 1) == 0


def test_a_level_moved_to_a_large_room_is_paced_for_it():
    level = find_level("shy").moved(size=300)
    rules = level.briefing().rules
    assert (level.name, level.par, level.shape) == ("sandbox", None, (300, 300))
    assert rules.stride * rules.beats > 3 * 300
    assert rules.bands[-1] > 100


@pytest.mark.parametrize(
    ("options", "message"),
    [({"size": 5000}, "4,096"), ({"size": 0}, "from 4"), ({"bot": "cat"}, "unknown bot 'cat'")],
)
def test_a_senseless_sandbox_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        sandbox(**options)


def test_the_last_prompt_that_holds_is_shown_and_a_passing_one_fades():
    prompts = [Prompt("start", "a"), Prompt("missed", "b"), Prompt("good-odds", "c")]
    played = Round(find_level("still").briefing())
    assert current_prompt(prompts, played.beats, 0.1) == "a"
    played.play(Action("throw", played.now.hunter))
    assert [current_prompt(prompts, played.beats, odds) for odds in (0.1, 0.9)] == ["b", "c"]
    for _ in range(4):
        played.play(LISTEN)
    assert current_prompt(prompts, played.beats, 0.1) == "a"


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        "\n\n" + SAMPLE + "\n\n",
        SAMPLE.replace("bots", "BOTS").replace("shy", "Shy").replace('when = "s', 'When = "S'),
        SAMPLE.replace("\n..", "\n    .."),
    ],
)
def test_a_level_reads_the_same_however_it_was_saved(tmp_path, text):
    (path := tmp_path / "cellar.toml").write_bytes(text.encode())
    level = find_level(str(path))
    assert (level.title, level.bots, level.nets) == ("Cellar", ("shy", "roomba"), 4)
    assert level.prompts == (Prompt("start", "Quiet Now"), Prompt("near", "Close"))
    assert level.room.free.tolist() == [[1, 1, 0, 1, 1], [1] * 5]
    assert level.briefing().hunter == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nets", "nest", "line 8: unknown key `nest`: did you mean `nets`"),
        ("nets = 4", "nets = 0", "line 8: `nets`: .* >= 1"),
        ("nets = 4", 'nets = "4"', "line 8: `nets`: Expected `int`"),
        ("nets = 4", "nets = 4\nNETS = 5", "line 9: `nets` is given twice"),
        ("nets = 4", "nets 4", "line 8"),
        ("nets = 4", "noise = nan", "line 8: `noise`"),
        ("nets = 4", "bands = [5, 3]", "line 8: `bands` must rise"),
        ("nets = 4", "size = 9", "line 8: `size` cannot be used with `room`"),
        ("nets = 4", 'filter = "mine.py"', "line 8: `filter` cannot be 'mine.py'"),
        ("nets = 4", "particles = 99_000_000", "line 8: `particles`: .* <= 10000000"),
        ("roomba", "rumba", "line 2: .* did you mean `roomba`"),
        ("\n.....", "\n....", "line 5"),
        ("\n.....", "\n..?..", "line 5"),
        ("[2, 1]", "[1, 3]", "line 7: `start` is in a wall"),
        ('"near"', '"neer"', "line 15: .* did you mean `near`"),
        ('text = "Close"', "text = 3", r"line 16: `prompts\[1\].text`"),
        ('text = "Close"', "", r"line 14: `prompts\[1\]`: .*missing"),
        ('"Close"', '"Close"\nbeats = 9', "line 17: `beats` must come before"),
        ("\n.....", "\n2....", "line 5: draw 2 of `2`, not 1"),
        ("\n.....", "\n@....", "line 7: `start` is already given by the drawing"),
        ("\n.....", "\n..#.E", "line 3: the hunter cannot walk to every mark"),
        ("nets = 4", 'items = ["boot"]', "line 8: .* did you mean `boots`"),
        ("nets = 4", "hunches = 2", "line 8: .* needs filter"),
        ("nets = 4", "burn = true", "line 8: `burn` needs"),
        pytest.param(SAMPLE, "bots = " + "[" * 5000, "nested too deeply", id="lists"),
        pytest.param(SAMPLE, "[bots" + ".a" * 3000 + "]", "nested too deeply", id="tables"),
        (SAMPLE, "size = 100000", "line 1: .*4,096"),
        (SAMPLE, 'map = "gone.txt"', "line 1: .*gone.txt"),
        (SAMPLE, "# nothing", "empty"),
    ],
)
def test_a_mistake_in_a_level_gets_its_line(tmp_path, old, new, message):
    (path := tmp_path / "cellar.toml").write_text(SAMPLE.replace(old, new))
    with pytest.raises(UserError, match=rf"cellar\.toml: .*{message}") as caught:
        read_level(path)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("gap", ["", " "])
def test_a_drawing_places_the_hunter_bots_vents_exits_and_colours(tmp_path, gap):
    rows = "\n".join("  " + gap.join(row) for row in ("E2.#*", "@bcS*", "..#2E"))
    (path := tmp_path / "marked.toml").write_text(f'bots = "thief"\nroom = """\n{rows}\n"""')
    briefing = read_level(path).briefing(seed=5)
    room = briefing.room
    assert (briefing.hunter, room.exits, room.speaker, room.vents) == (5, (0, 14), 8, ((1, 13),))
    assert room.tiles[1].tolist() == [0, 1, 2, 0, 0]
    assert np.flatnonzero(briefing.models[0].start).tolist() == [4, 9]


def test_a_prompt_never_outlives_the_reading_or_the_key_that_it_speaks_of():
    prompts = [Prompt("start", "drop it", unless="dropped"), Prompt("near", "close")]
    near, far = (Beat(LISTEN, 0, (Signals(band),)) for band in (0, 3))
    assert current_prompt(prompts, [far, near], 0) == "close"
    assert current_prompt(prompts, [near, far], 0) == "drop it"
    assert current_prompt(prompts, [Beat(DROP, 0, far.readings, microphone=0)], 0) == ""


def test_a_map_is_looked_for_beside_its_level(tmp_path):
    (tmp_path / "floor.txt").write_text("....\n.##.\n....\n")
    (tmp_path / "mine.toml").write_text('map = "floor.txt"\nbots = "still"\n')
    level = read_level(tmp_path / "mine.toml")
    assert (level.title, level.shape, level.bots) == ("mine", (3, 4), ("still",))
