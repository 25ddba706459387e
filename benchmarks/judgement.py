"""Does a daily's judgement rank players better than its catches do, and can stalling farm it?

    uv run python benchmarks/judgement.py [DAYS]

Scripted players play each day's five rooms, seeing the glow in all of them. A staller is `dull`
holding out for high odds, whatever the time.
"""

import sys
from datetime import date, timedelta
from functools import partial

import numpy as np

from game.world.levels.daily import daily_rooms
from game.world.levels.level import Level
from game.world.players.dull import Dull, Style
from game.world.players.scripted import Autoplay, Maker
from game.world.rounds.judgement import judge
from game.world.rounds.referee import Referee

PLAYERS: dict[str, str | Maker] = {
    "planner": "planner",
    "dull": "dull",
    "staller at 70%": partial(Dull, style=Style(0.7, True, True)),
    "staller at 90%": partial(Dull, style=Style(0.9, True, True)),
}


def play(level: Level, player: str | Maker) -> tuple[float, float, bool]:
    played = Autoplay(level, player, level.seed or 0).finish()
    throws = Referee(played.briefing).judge(played.beats)
    return *judge(throws, len(played.beats), level.par), played.now.won


def main() -> None:
    days = [date(2030, 1, 1) + timedelta(k) for k in range(int((sys.argv[1:] or [100])[0]))]
    rooms = [daily_rooms(day) for day in days]
    totals = {
        name: np.array([[play(level, player) for level in day] for day in rooms]).sum(1)
        for name, player in PLAYERS.items()
    }
    print("a day of five rooms: judgement, luck, rooms won; planner ahead by judgement, by wins")
    for name, total in totals.items():
        score, luck, won = total.mean(0)
        by_score, _, by_wins = (totals["planner"] > total).mean(0)
        print(f"{name:<16}{score:6.0f}{luck:+7.2f}{won:6.2f}{by_score:6.0%}{by_wins:6.0%}")


if __name__ == "__main__":
    main()
