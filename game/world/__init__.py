"""The game without a window. Cells are row-major ints, and a bot's state is mode × cells + cell.

Playing a round:

    level = campaign.find_level("shy")      # or campaign(), daily(), levels.sandbox(size, ...)
    briefing = level.briefing(seed)               # .room .rules .bots .hunter .models
    played = round.Round(briefing, seed)       # .now .beats .paths (the truth) .bot_cell(bot)
    now = played.now                        # .hunter .nets .beats_left .loose .over .won .targets
    beat = played.play(now.step(direction, run) or LISTEN)
    #   or DROP, now.step_towards(cell), Action("throw", cell, odds); see now.allows(action)

    follower = tracker.Tracker(briefing, bot, name, n, seed)   # one for each bot, in any one thread
    follower.catch_up(played.beats)
    forecast = follower.forecast()          # .grid .odds(now.net(cell)) .particles .live .lost

room, architect, maps    a Room; building one from a seed; reading one from a file
paths                    distances, routes, and the part of a map that can be walked
bots, sensors, model     motion tables; noise and bands; both as one HMM to sample and filter
rules, round, tracker    what the hunter sees and may do; the truth; the belief
episode                  `simulate`: a walk with no hunter, for the benchmark and the lecture
levels, level_file, campaign, prompts    a Level; its TOML; the shipped ones; `current_prompt`
players, planner         scripted players: `Autoplay(level, player, seed).step()` or `.finish()`
replay, debrief          `Replay.of(...)`, `.save()`, `read_replay`; hindsight and exact odds
profile, storage         settings and stars; versioned, atomic files
seeds                    a separate random stream for each purpose
"""
