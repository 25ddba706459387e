import numpy as np
import pytest

from game.errors import UserError
from game.world.levels.level import Level, sandbox
from game.world.players.scripted import Autoplay
from game.world.rounds.referee import Referee
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN, REWIND, Action
from game.world.rounds.tracker import Tracker
from game.world.saves.debrief import Debrief
from game.world.saves.replay import Replay, read_replay


def pack_of(count, **keys):
    return Level(name="", bots=("shy",), pack=count, **{"size": 8, "nets": 9} | keys)


def test_a_pack_gathers_and_is_heard_in_order():
    def spread(level):
        played = Round(level.briefing())
        for _ in range(60):
            played.play(LISTEN)
        rows, cols = np.divmod(played.paths, 14)
        return played.beats, (rows[:, 30:].std(0) + cols[:, 30:].std(0)).mean()

    beats, together = spread(pack_of(4, size=14, walls="none"))
    assert together < 0.7 * spread(Level(name="", bots=("shy",) * 4, size=14, walls="none"))[1]
    bands = [[reading.band for reading in beat.readings] for beat in beats]
    assert all(each == sorted(each) for each in bands)


def test_a_pair_is_tracked_as_a_sum_over_both_bots_and_both_matchings(drawn):
    """Through a footstep, an empty net and a catch, with the coupling written out again."""
    played = Round(pack_of(2, room=drawn("." * 9), start=(1, 1)).briefing(2), 2)
    model, tracker = played.models[0], Tracker(played.briefing, "exact")
    apart = abs(np.subtract.outer(range(9), range(9)))
    pull = np.exp(-apart) * np.where(apart < 2, 0.3, 1)

    def moved(joint, patch=None):
        step = model.hmm.moves.matrix(patch).toarray()[:, None, :] * pull[None]
        step /= step.sum(2, keepdims=True)
        return np.einsum("ab,abc,bad->cd", joint, step, step)

    joint, actions = np.outer(model.hmm.start, model.hmm.start), [Action("throw", 0)]
    actions += [Action("step", 1), Action("step", 2)] + [Action("throw", 4)] * 8
    for action in actions:
        outside = ~np.isin(range(9), played.now.net(4 if action.cell == 4 else 0))
        ahead = moved(joint)
        assert tracker.forecast().odds(np.flatnonzero(~outside)) == pytest.approx(
            1 - outside @ ahead @ outside
        )
        others = (ahead[6] + ahead[:, 6]) / (ahead[6] + ahead[:, 6]).sum()
        assert tracker.forecast().others(6)[0] == pytest.approx(others, abs=1e-6)
        tracker.follow(beat := played.play(action))
        joint = moved(joint, model.patch(beat.footstep))
        fits = [
            model.likelihood(reading, beat.vantage, np.arange(9)) * (outside | (not beat.net))
            for reading in beat.readings
            if reading
        ]
        if beat.caught:
            break
        joint *= np.outer(*fits) + np.outer(*fits).T
        joint /= joint.sum()
    (fit,) = fits
    last = (~outside @ joint * fit) @ model.hmm.moves.matrix().toarray()
    assert tracker.forecast().grid[0] == pytest.approx(last / last.sum())


def test_a_pack_is_replayed_resumed_and_judged(tmp_path):
    level = pack_of(3, particles=300, colours=3)
    played = Autoplay(level, "chaser", 1).finish()
    replay = read_replay(Replay.of(level, played, "particle", 300).save(tmp_path / "pack.json"))
    review = Debrief(replay)
    assert replay.resume().beats == played.beats
    assert replay.as_level().pack == 3
    assert review.forecast(0).joint_states == 64**3
    assert review.forecast(0).grid.sum() == pytest.approx(3)
    assert not Referee(replay.briefing).is_exact
    for throw in review.throws:
        net = replay.beats[throw.beat - 1].net
        assert review.forecast(throw.beat - 1).odds(net) == pytest.approx(throw.shown)
        assert throw.exact == pytest.approx(throw.shown, abs=0.4)


@pytest.mark.parametrize("name", ["particle", "bootstrap"])
def test_a_pack_takes_hunches_rewinds_and_burning(name):
    level = pack_of(3, particles=40, burn=True, par=1, hunches=1, items=("rewind",))
    played = Round(level.briefing())
    tracker, live = Tracker(played.briefing, name), []
    for action in (LISTEN, LISTEN, Action("hunch", 0), REWIND):
        tracker.follow(played.play(action))
        live.append(tracker.forecast().live)
    assert live[:3] == [40, 39, 38]
    assert live[3] > 120


def test_a_pack_past_its_limits_is_refused_at_once():
    with pytest.raises(UserError, match="up to 4,096 cells"):
        sandbox(4096, pack=3)
    with pytest.raises(UserError, match="from 2 to 6"):
        sandbox(pack=7)
    with pytest.raises(UserError, match="gibbs can't run on a pack"):
        Tracker(pack_of(2).briefing(), "gibbs")
