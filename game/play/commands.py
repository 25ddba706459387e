"""The commands that play, and `map`."""

from pathlib import Path

from game.arguments import Index, Wall, Whole, refuse_stray_wall, refuse_two_rooms


def title() -> None:
    from game.play.app import title

    title()


def play(
    *,
    level: str | None = None,
    size: Whole = None,
    map: Path | None = None,
    wall: Wall = None,
    filter: str | None = None,
    particles: Whole = None,
    seed: Index = None,
) -> None:
    """Play a round.

    Args:
        level: A level's name, number or file. With --size or --map, its rules in that room.
            Or shift, for Night Shift, or daily.
        size: Play in a new room with this many cells a side.
        map: Play in your own room: text, .lay, .map, CSV, an image or a ROS .yaml.
        wall: The symbols that are wall in a text map, such as 'W~'. All else is floor.
        filter: A filter's name, or a student's FILE.py.
        particles: How many particles the filter may keep.
        seed: The same seed gives the same round.
    """
    refuse_two_rooms(size, map)
    refuse_stray_wall(wall, map)
    from game.measure import methods

    if filter is not None:
        methods.check_name(filter)
    methods.check_particles(particles)
    from game.play.app import run

    run(
        level=level,
        size=size,
        map_file=map,
        wall=wall,
        filter_name=filter,
        particles=particles,
        seed=seed,
    )


def replay(file: Path, /) -> None:
    """Open a saved round.

    Args:
        file: A replay, saved from a round's debrief.
    """
    from game.play.app import replay

    replay(file)


def show_map(file: Path, /, *, wall: Wall = None, json: bool = False) -> None:
    """Show how a map is read: # is wall and . is floor.

    Args:
        file: Plain text, Berkeley .lay, MovingAI .map, CSV, an image or a ROS .yaml.
        wall: The symbols that are wall in a text map, such as 'W~'. All else is floor.
        json: Print rows, cols and grid as JSON, and nothing else.
    """
    from game.world.rooms.maps import describe, read_map

    print(describe(read_map(file, wall), as_json=json))
