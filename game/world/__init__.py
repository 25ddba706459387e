"""The game without a window. A cell is an int, counted row by row.

Playing a round:

    briefing = find_level("shy").briefing(seed)   # all that is known before the first beat
    played = Round(briefing, seed)                # the truth
    tracker = Tracker(briefing, "particle")       # the belief
    tracker.follow(played.play(LISTEN))           # `played.now` says what else is allowed
    tracker.forecast().best_throw(played.now)

Each folder imports only those above it:

rooms/      walls, colours and vents; distances on foot; map files
model/      bots and sensors, and the hidden Markov model that they make
rounds/     the rules, the truth, and the tracker that follows it
levels/     what to build for a round; level files; the campaign
players/    scripted players
shift/      Night Shift: its floors, doors and runs
saves/      settings, progress, replays and the debrief

`architect` builds a room from a seed, and `episode` walks a bot through one with no hunter.
"""
