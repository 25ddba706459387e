"""`bench robust`: what a wrong model costs, and how much of that a remedy wins back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import filters
from game.bench import descriptions
from game.bench.comparison import pairs, side
from game.bench.display import style
from game.bench.display.style import Plot, plain
from game.bench.display.tables import Answer, Column, Sheet, grouped, method_name, room_name, sheet
from game.bench.options import ON_GRIDS, Options
from game.bench.suite import Suite
from game.measure import robust
from game.measure.experiment import Case, Experiment, Measured, Row, Scores
from game.measure.remedies import JUMP
from game.measure.robust import LEAD_IN, TROUBLES
from game.measure.tracking import Scenario

SIZE, STEPS, EPISODES, PARTICLES = 64, 30, 32, 10_000
YARDSTICKS = ("restart", "true-model")
TITLES = {
    "none": "The model is right",
    "kidnap": "The bot is kidnapped",
    "wrong-noise": "Readings are wrong six times as often as believed",
    "wrong-motion": "A roomba is taken for a wanderer",
}
GLOSSARY = {
    "jump": f"The filter believes that on one beat in {1 / JUMP:,.0f} the bot is put down "
    "anywhere. It holds two clouds of n particles.",
    "hedge": "A filter for each of four models (three levels of noise, and a roomba), "
    "averaged by how well each has explained the readings.",
    "restart, true-model": "Yardsticks, which are told the truth: a new filter at the kidnap, "
    "or one that has the right model.",
    "log score": f"The mean log of the odds on the bot's true cell, after {LEAD_IN} beats that "
    "are not scored. Higher is better.",
    "gain": "The log score, less the same filter's with no remedy, episode by episode.",
    "at the end": "The log score on the last beat, less the yardstick's.",
}


def plan(options: Options) -> Experiment:
    room = options.room
    sizes = (options.size or [SIZE]) if room is None else [max(room.shape)]
    contenders = [
        method
        for name in options.filter or (filters.DEFAULT, "bootstrap")
        for method in options.contenders(name, (PARTICLES if name == "bootstrap" else None,))
    ]
    cases = []
    for size, steps, name in product(sizes, options.steps or [STEPS], TROUBLES):
        scenario = Scenario(size, "wanderer", 1.0, "unknown", steps, room)
        # The true model, and a hedge's.
        memory = replace(scenario, bot="roomba").check_memory(contenders, models=2)
        labels = {"size": size, "map": options.map and options.map.name, "steps": steps}
        labels["scenario"] = name
        episode = partial(robust.true_episode, scenario, name)
        describe = descriptions.of_case(labels, scenario.furnished, episode)
        for remedy in TROUBLES[name].remedies:
            measure = partial(robust.measure, scenario, name, remedy)
            cases.append(
                Case(labels | {"remedy": remedy}, contenders, measure, {}, describe, memory)
            )
    episodes = options.episodes or EPISODES
    return Experiment("robust", cases, robust.summarise, episodes, options.seed, _compare)


def _compare(everyone: Sequence[Measured]) -> Iterator[Scores]:
    def scene(row: Row) -> tuple[str, ...]:
        return _setting(row), row["scenario"], method_name(row)

    def with_remedy(names: Sequence[str], row: Row, rows: Sequence[Row]) -> Row | None:
        return next((other for other in rows if other["remedy"] in names), None)

    plain, told = (pairs(everyone, scene, partial(with_remedy, x)) for x in (["none"], YARDSTICKS))
    for against_none, against_told in zip(plain, told, strict=True):
        yield {
            **against_none.difference("log_score").columns("gain"),
            **against_told.difference("last_log_score").columns("last_gap"),
        }


def _setting(row: Row) -> str:
    return f"{room_name(row)}, {row['steps']:,} beats scored"


def sheets(rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    columns = [
        Column("scenario", "scenario"),
        Column("remedy", "remedy"),
        Column("log score", "log_score", "{:.2f}".format, wide),
        Column("gain", "gain", "{:+.2f}".format, True),
        Column("at the end", "last_gap", "{:+.2f}".format, True),
    ]
    for title, part in grouped(rows, lambda row: f"{method_name(row)}: {_setting(row)}").items():
        yield sheet(title, columns, part)


def answer(rows: Sequence[Row]) -> Answer:
    def finding(row: Row) -> str:
        if not (way := side(row, "gain")):
            return f"{row['remedy']} makes no clear difference"
        low, value, high = sorted(abs(row[f"gain{end}"]) for end in ("", "_low", "_high"))
        return (
            f"{row['remedy']} {'gains' if way > 0 else 'costs'} {value:.2f} ({low:.2f}–{high:.2f})"
        )

    remedied = [r for r in rows if r["remedy"] not in ("none", *YARDSTICKS) and not r["skipped"]]
    return Answer(
        "Which remedy, for which wrong model?",
        f"Log score against the same filter with no remedy, on the same "
        f"{max(row['episodes'] for row in rows):,} episodes. A difference is clear if its 95% "
        "interval leaves out 0. A gain of 0.7 doubles the odds on the bot's true cell.",
        {
            setting: [
                f"{TITLES[scenario]}: {'; '.join(map(finding, remedies))}."
                for scenario, remedies in grouped(part, lambda row: row["scenario"]).items()
            ]
            for setting, part in grouped(
                remedied, lambda r: f"With {method_name(r)}: {_setting(r)}"
            ).items()
        },
    )


def plots(all_rows: Sequence[Row], settings: object) -> Iterator[Plot]:
    rows = [row for row in all_rows if not row["skipped"]]
    for setting, part in grouped(rows, _setting).items():
        scenarios, methods = (
            grouped(part, lambda row: row["scenario"]),
            [*grouped(part, method_name)],
        )
        figure, axes = style.panels(len(scenarios), share=False)
        figure.set_figheight(5.6)
        look = style.looks(part)
        for panel, (scenario, shown) in zip(axes, scenarios.items(), strict=True):
            remedies = TROUBLES[scenario].remedies
            for name, line in grouped(shown, method_name).items():
                value, low, high = style.interval(line, "log_score")
                aside = 0.5 * (methods.index(name) + 0.5) / len(methods) - 0.25
                places = [remedies.index(row["remedy"]) + aside for row in line]
                keywords: dict[str, Any] = look(line[0]) | {"label": plain(name), "ls": ""}
                panel.errorbar(value, places, xerr=[value - low, high - value], **keywords)
            panel.set_yticks(range(len(remedies)), remedies)
            panel.set(ylim=(len(remedies) - 0.5, -0.5), xlabel="log score (right is better)")
            panel.set_title(TITLES[scenario], fontsize=10)
            panel.sharex(axes[0])
        axes[0].autoscale(axis="x")
        style.legend(figure)
        caption = f"{setting}. The 95% intervals include the luck of the episodes, which the "
        yield Plot("Log score by remedy", caption + "tables' gains cancel.", figure)


SUITE = Suite((*ON_GRIDS, "steps"), plan, sheets, plots, answer, GLOSSARY)
