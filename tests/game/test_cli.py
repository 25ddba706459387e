import json
import subprocess
import sys

import pytest

from game.cli import main
from game.world.levels.level_file import read_level

MISTAKES = {
    "plya": "play",
    "play --colour red": "--colour",
    "play --size 4.5": "--size",
    "play --size 8 --size 9": "--size",
    "play --size 3": "4 to 4,096",
    "play --size 8 --map room.txt": "only one",
    "play --wall W": "--map",
    "lecture --wall W": "--map",
    "bench --wall W": "--map",
    "play --seed -1": "--seed",
    "play --particles 0": "--particles",
    "play --filter kalman": "kalman",
    "play --filter absent.py": "absent.py",
    "play --level nowhere": "nowhere",
    "lecture --theme sepia": "sepia",
    "lecture --filter kalman": "kalman",
    "map": "FILE",
    "map absent.txt --json": "absent.txt",
    "replay absent.json": "absent.json",
    "check": "FILES",
    "check absent.py": "absent.py",
    "check a.py --time-limit nan": "--time-limit",
    "train nothing": "nothing",
    "bench speed": "speed",
    "bench --json --size 16,": "--size",
    "bench --size big": "'big'",
    "bench --size 4097": "4,096",
    "bench --particles 10000001": "10,000,000",
    "bench --episodes 0": "--episodes",
    "bench --episodes 9999999999": "--episodes",
    "bench --noise nan": "noise",
    "bench --bot ghost": "ghost",
    "bench --start maybe": "maybe",
    "bench --filter exact,kalman": "kalman",
    "bench --map absent.txt": "absent.txt",
    "bench --jobs 2 --scheduler inproc://nowhere": "only one",
    "bench --level shy": "--level",
    "bench --player planner": "--player",
    "bench rounds --player genius": "genius",
    "bench rounds --level nowhere": "nowhere",
    "bench rounds --noise 1": "--noise",
    "bench flow-mixture --size 16": "--size",
    "bench flow-efficiency --size 8": "--size",
    "bench flow-efficiency --particles auto": "auto",
}


@pytest.mark.parametrize("command", MISTAKES)
def test_a_mistake_is_one_line_that_names_the_cause(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert len(err.splitlines()) == 1 and MISTAKES[command] in err


def test_help_and_version_load_neither_numba_nor_pygame():
    script = (
        "import sys; from game.cli import main\n"
        "for words in ('--help', '--version', 'play --help', 'bench --help'):\n"
        "    assert main(words.split()) == 0\n"
        "assert not {'numba', 'pygame', 'numpy'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"lecture" in done.stdout


def test_play_passes_on_every_option(monkeypatch):
    calls = []
    monkeypatch.setattr("game.play.app.run", lambda **options: calls.append(options))
    assert (
        main(
            [
                "play",
                "--level",
                "shy",
                "--size",
                "9",
                "--filter",
                "bootstrap",
                "--particles",
                "7",
                "--seed",
                "3",
            ]
        )
        == 0
    )
    expected = {"level": "shy", "size": 9, "filter_name": "bootstrap", "particles": 7, "seed": 3}
    assert calls == [expected | {"map_file": None, "wall": None}]


def test_map_shows_the_room_as_it_was_read(tmp_path, capsys):
    (tmp_path / "room.csv").write_text("x,0,0\n0,0,x\n")
    assert main(["map", str(tmp_path / "room.csv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"rows": 2, "cols": 3, "grid": ["#..", "..#"]}
    assert main(["map", str(tmp_path / "room.csv")]) == 0
    assert capsys.readouterr().out == "#..\n..#\n2 rows, 3 columns, 4 floor cells\n"


def test_wall_symbols_reach_each_reader_of_a_map(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pond.txt").write_text("~~~~~~\n~....~\n~.--.~\n~....~\n~~~~~~\n")
    (tmp_path / "pond.toml").write_text('map = "pond.txt"\nwall = "-~"\n')
    assert main(["map", "pond.txt", "--wall", "-~", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["grid"][2] == "#.##.#"
    assert read_level(tmp_path / "pond.toml").room.free.sum() == 10
    bench = "bench --map pond.txt --wall -~ --filter exact --episodes 1 --steps 2 --json"
    assert main(bench.split()) == 0
