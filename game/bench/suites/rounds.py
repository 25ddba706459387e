"""`bench rounds`: how often scripted players win with each filter."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from math import prod

import filters
from game.bench.comparison import pairs, side
from game.bench.display import style
from game.bench.display.style import Plot, plain
from game.bench.display.tables import Column, Sheet, grouped, method_name, number, sheet, with_n
from game.bench.options import ON_GRIDS, Options
from game.bench.suite import Suite
from game.measure import rounds
from game.measure.experiment import Case, Experiment, Measured, Row, Scores
from game.measure.methods import Contender, is_file, portable
from game.world.levels.campaign import campaign, find_level
from game.world.players.scripted import PLAYERS
from game.world.rounds.memory import check_any

ROUNDS = 50


def plan(options: Options) -> Experiment:
    contenders = [
        method
        for name in options.filter or (filters.DEFAULT,)
        for method in options.contenders(name, (None,))
    ]
    return plan_with(options, contenders)


def plan_with(options: Options, contenders: list[Contender]) -> Experiment:
    room = options.room
    if options.level is not None:
        levels = tuple(map(find_level, options.level))
    else:
        levels = campaign() if room is None and options.size is None else (find_level("sandbox"),)
    players = list(options.player or ())
    if all(map(is_file, players)):
        players += PLAYERS  # Someone's own player stands beside ours.
    cases = []
    for level, size, player in product(levels, options.size or [None], players):
        moved = level.moved(size, room)
        labels = {"level": level.name, "size": max(moved.shape), "player": player}
        labels |= {"map": options.map and options.map.name}
        memory = 0 if moved.pack else check_any(prod(moved.shape), moved.bots, contenders)
        measure = partial(rounds.play, moved, portable(player))
        cases.append(Case(labels, contenders, measure, memory=memory))
    episodes = options.episodes or ROUNDS
    return Experiment("rounds", cases, rounds.summarise, episodes, options.seed, _compare)


def _compare(everyone: Sequence[Measured]) -> Iterator[Scores]:
    """A level's first player is set against itself with the first filter, and the other players
    against that player with their own filter."""

    def rival(row: Row, rows: Sequence[Row]) -> Row | None:
        if row["player"] == rows[0]["player"]:
            return rows[0]
        return next((other for other in rows if method_name(other) == method_name(row)), None)

    for pair in pairs(everyone, lambda row: (row["level"], row["size"]), rival):
        same = pair.rival is not None and pair.rival.row["player"] == pair.mine.row["player"]
        versus = pair.name(method_name if same else lambda row: str(row["player"]))
        yield {"versus": versus, **pair.rate_difference("won").columns("win_difference")}


def sheets(rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    columns = [
        Column("level", "level"),
        Column("m", "size", number),
        Column("player", "player"),
        Column("filter", "filter"),
        Column("n", "n"),
        Column("wins", "win_rate", "{:.0%}".format, True),
        Column("beats to win" if wide else "beats", "beats_to_win", "{:.0f}".format),
    ]
    if any(row.get("versus") for row in rows):
        columns += [
            Column("against", "versus"),
            Column("more wins", "win_difference", "{:+.0%}".format, True),
            Column("so it is", "verdict"),
        ]
    title = f"Wins, {max(row['episodes'] for row in rows):,} rounds a row"
    title += f", in {rows[0]['map']}" if rows[0]["map"] else ""
    yield sheet(title, columns, [with_n(row) | {"verdict": _verdict(row)} for row in rows])


def _verdict(row: Row) -> str:
    words = "no clear difference", "better", "worse"
    return words[side(row, "win_difference")] if row.get("versus") else ""


def plots(all_rows: Sequence[Row], settings: object) -> Iterator[Plot]:
    rows = [row for row in all_rows if not row["skipped"]]
    if not rows:
        return
    look = style.looks(rows)
    several = len({(row["level"], row["size"]) for row in rows}) > 1
    alike = len(grouped(rows, method_name)) == 1
    by = "filter" if not alike else "level" if several else "player"

    def label(row: Row) -> str:
        level = f"{row['level']}, m={row['size']}"
        method = f"{level}: " * several + method_name(row)
        return {"filter": method, "level": level, "player": str(row["player"])}[by]

    parts = grouped(rows, method_name if by == "player" else lambda row: row["player"])
    labels = [*grouped(rows, label)]
    figure, axes = style.panels(len(parts), across=min(len(parts), 5))
    figure.set_figheight(min((1.3 + 0.27 * len(labels)) * -(-len(parts) // 5), 100))
    for panel, (name, part) in zip(axes, parts.items(), strict=True):
        value, low, high = style.interval(part, "win_rate")
        colours = [(look(row)["color"], 0.65) for row in part]
        places = [labels.index(label(row)) for row in part]
        bars = {"ecolor": style.INK, "elinewidth": 1.2, "capsize": 3}
        panel.barh(
            places, value, 0.7, xerr=[value - low, high - value], color=colours, error_kw=bars
        )
        panel.set_yticks(range(len(labels)), map(plain, labels))
        panel.set(xlim=(0, 1.02), ylim=(len(labels) - 0.5, -0.5), xlabel="rounds won")
        panel.xaxis.set_major_formatter("{x:.0%}")
        if len(parts) > 2:
            panel.set_xticks([0.25, 0.5, 0.75])
        panel.set_title(plain(name if several else f"{name} on {rows[0]['level']}"), fontsize=10)
        style.label_first_column(panel)
    caption = f"Each player meets the same {rows[0]['episodes']:,} rounds, with 95% intervals."
    yield Plot(f"Win rate by {by}", caption, figure)


SUITE = Suite((*ON_GRIDS, "level", "player"), plan, sheets, plots)
