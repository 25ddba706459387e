from game.play.hunt.soundtrack import tunes
from game.ui import sound
from game.world.levels.campaign import find_level
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN


def test_the_pitch_follows_the_reading_and_the_last_ten_beats_tick():
    played = Round(find_level("sleeper").briefing(1), 1)
    heard = []
    while not played.now.over:
        beat = played.play(LISTEN)
        heard.append([tune for tune, _ in tunes(beat, played.now, 0)])
    *rest, last = heard
    for left, beat, sounds in zip(range(len(rest), 0, -1), played.beats, rest, strict=False):
        band = beat.readings[0].band
        ping = [] if band is None else [sound.ping(band)]
        assert sounds == ping + ([sound.tick(left)] if left <= 10 else [])
    assert [] in rest
    assert last == [sound.ESCAPE]
