"""`bench shift`: how far scripted players get through a Night Shift."""

from collections.abc import Iterator, Sequence
from functools import partial

from game.bench.display import style
from game.bench.display.style import Plot, plain
from game.bench.display.tables import Column, Sheet, sheet
from game.bench.options import Options
from game.bench.suite import Suite
from game.measure import intervals
from game.measure.experiment import Case, Experiment, Row, Scores
from game.measure.methods import Contender, is_file, portable
from game.measure.rounds import find_player
from game.world.players.scripted import PLAYERS
from game.world.rounds.items import ITEMS
from game.world.shift.autopilot import PASSIVE, WORTH, work_through
from game.world.shift.floors import FLOORS
from game.world.shift.run import FILTER, PARTICLES, Run

RUNS = 50


def plan(options: Options) -> Experiment:
    players = list(options.player or ())
    if all(map(is_file, players)):
        players += PLAYERS  # Someone's own player stands beside ours.
    cloud = [Contender(FILTER, PARTICLES)]
    cases = [Case({"player": each}, cloud, partial(play, portable(each))) for each in players]
    return Experiment("shift", cases, summarise, options.episodes or RUNS, options.seed)


def play(player: str, contenders: Sequence[Contender], seed: int) -> list[Scores]:
    """The run sets its own filter, so there is only the one contender."""
    worths = WORTH if player == "planner" or is_file(player) else PASSIVE
    runs = list(work_through(Run(seed), find_player(player), worths))
    run, held = runs[-1], {item for each in runs for item in each.items}
    scores = {"won": run.won, "floors_cleared": run.cleared, "beats": run.beats}
    return [scores | {_held(item): item in held for item in ITEMS}]


def summarise(episodes: Sequence[Scores]) -> Scores:
    cleared = [scores["floors_cleared"] for scores in episodes]
    wins = [scores for scores in episodes if scores["won"]]
    row = intervals.mean(cleared, 0, FLOORS).columns("floors_cleared")
    row |= intervals.rate([scores["won"] for scores in episodes]).columns("win_rate")
    row |= intervals.mean([scores["beats"] for scores in wins], low=0).columns("beats_to_win")
    for floor in range(1, FLOORS + 1):
        row[f"cleared_{floor}"] = intervals.mean([count >= floor for count in cleared]).value
    return row | {
        key: intervals.mean([won[key] for won in wins]).value for key in map(_held, ITEMS)
    }


def _held(item: str) -> str:
    return f"held_{item.replace('-', '_')}"


def sheets(rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    columns = [
        Column("player", "player"),
        Column("floors cleared", "floors_cleared", "{:.1f}".format, True),
        Column("wins", "win_rate", "{:.0%}".format, True),
        Column("beats to win", "beats_to_win", "{:.0f}".format),
    ]
    yield sheet(f"Night Shift, {max(row['episodes'] for row in rows):,} runs a row", columns, rows)
    if winners := [row for row in rows if row["win_rate"]]:
        items = [Column(item, _held(item), "{:.0%}".format) for item in ITEMS]
        yield sheet("Winning runs that held each item", [columns[0], *items], winners)


def plots(rows: Sequence[Row], settings: object) -> Iterator[Plot]:
    figure, [panel] = style.panels(1)
    floors = range(FLOORS + 1)
    for row in rows:
        going = [1.0, *(row[f"cleared_{floor}"] for floor in floors[1:])]
        panel.plot(floors, going, marker="o", label=plain(row["player"]))
    panel.set(xlabel="floors cleared", ylabel="runs that got so far", xticks=floors, ylim=(0, 1.03))
    panel.yaxis.set_major_formatter("{x:.0%}")
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    caption = f"Each player starts from the same {rows[0]['episodes']:,} seeds."
    yield Plot("How far each player gets", caption, figure)


SUITE = Suite(("player", "jobs", "scheduler"), plan, sheets, plots)
