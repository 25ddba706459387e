"""The one line under the room."""

from collections import Counter
from collections.abc import Sequence

from game.play.beliefs.live import LiveFilter
from game.play.views.arena import Arena
from game.ui import figures
from game.world.levels.prompts import Prompt, current_prompt
from game.world.rounds.items import REWIND_FACTOR
from game.world.rounds.referee import Throw
from game.world.rounds.rules import Action, Beat, Situation

PATIENCE = 0.25
"""Seconds that the filter may lag before the screen says so."""
LONGEST = 14
"""Beats for which one piece of advice is shown."""
SECONDS_A_WORD = 0.35
ASTRAY = 0.6
"""The surprise at which the player is told to doubt the glow."""

IN_HAND = {
    "throw": "Arrows move the net.{turn} Space throws it. {then}",
    "wire": "The wire tells you when a bot is on it. Arrows move it, X turns it, Space lays it.",
    "pebble": "A footstep where you are not. Arrows move it, and Space throws it.",
    "hunch": "A quarter of your particles will move here. Arrows choose where, and Space does it.",
}
SCORES = (
    "Judgement, out of 100, rates your throws' exact odds and your pace. "
    "Luck is how you fared against those odds."
)
PREVIEWS = {"step": "if you step there", "listen": "if you listen"}


def reading_time(words: str) -> float:
    return SECONDS_A_WORD * len(words.split())


class Messages:
    """News stays until it can have been read. Advice leaves before it grows stale."""

    def __init__(self, prompts: Sequence[Prompt]) -> None:
        self.news = self.advice = ""
        self._prompts, self._news_left = prompts, 0.0
        self._shown = Counter[str]()

    def announce(self, news: str) -> None:
        if news:
            self.news, self._news_left = news, 1 + reading_time(news)

    def update(self, seconds: float) -> None:
        self._news_left -= seconds
        self.news = self.news if self._news_left > 0 else ""

    def advise(self, beats: Sequence[Beat], best_odds: float) -> bool:
        """Choose the advice for a new belief. Returns whether it has not been shown before."""
        advice = current_prompt(self._prompts, beats, best_odds)
        self._shown[advice] += 1
        self.advice = advice if self._shown[advice] <= LONGEST else ""
        return bool(advice) and self._shown[advice] == 1


def trouble(live: LiveFilter, swappable: bool) -> str:
    worker = live.worker
    if worker.problem:
        return f"{worker.problem}." + " Press F for another filter." * swappable
    if live.lag > PATIENCE:
        late = f"is falling behind, by {figures.count(worker.behind, 'beat')}"
        return f"The filter {late if worker.behind else 'is starting'}…"
    if worker.picture.forecast.lost:
        return "0 survivors: the filter is lost." + " F swaps it, + adds particles." * swappable
    return ""


def of_surprise(arena: Arena) -> str:
    """What can be done about a small cloud that has gone astray."""
    now = arena.now
    if now.rules.budget is None or (arena.picture.forecast.surprise or 0) < ASTRAY:
        return ""
    remedies = {"U rewinds": now.can("rewind"), "G moves particles to your hunch": now.can("hunch")}
    offered = ", and ".join(words for words, can in remedies.items() if can)
    return f"The readings don't fit the glow. {offered or 'Trust the rings, and save your net'}."


def of_beat(beat: Beat, before: Situation, now: Situation) -> str:
    budget = now.rules.budget
    events = (
        (beat.robbed, "It crept up while you listened, and took a net."),
        (before.speaker != now.speaker, "The speaker is broken. Every reading is the bot's now."),
        (
            budget and budget.par == now.rules.beats - now.beats_left,
            "That was par. From here, each beat burns a particle.",
        ),
        (
            beat.action.kind == "rewind",
            f"The round was filtered again, with {REWIND_FACTOR} times the particles.",
        ),
    )
    return next((words for happened, words in events if happened), "")


def of_throw(throw: Throw, is_exact: bool) -> str:
    if throw.exact is None:
        return ""
    guess = "" if throw.shown is None else f"Its estimate was {figures.percent(throw.shown)}. "
    judge = "The exact odds were" if is_exact else "A far larger cloud gave"
    return f"{guess}{judge} {figures.percent(throw.exact)}."


def of_pointing(arena: Arena, in_hand: Action | None) -> str:
    if in_hand and arena.now.would_reel(in_hand):
        return "If this line misses, you reel it in and keep your net. X turns it, Space throws it."
    if in_hand:
        now = arena.now
        then = "If it catches, you keep it." if len(now.loose) > 1 else "Esc puts it away."
        return IN_HAND[in_hand.kind].format(turn=" X turns it." * (len(now.shapes) > 1), then=then)
    if arena.preview and arena.aim:
        return f"This is where it would be {PREVIEWS[arena.aim.kind]}."
    return (
        "If one bot is there, any other has an even chance of being inside the pink line."
        if arena.others
        else ""
    )
