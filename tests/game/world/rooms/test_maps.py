import json
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from game.errors import UserError
from game.world.rooms.maps import describe, parse_grid, read_map
from game.world.rooms.maps.text import parse_text
from game.world.rooms.room import MAX_SIDE, Room

GRID = ["#####", "#..##", "##..#", "#####"]
FREE = np.array([[symbol == "." for symbol in row] for row in GRID])
ROS = "image: room.png\nresolution: 0.05\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def spell(free, wall, floor, separator=""):
    return "".join(separator.join(floor if f else wall for f in row) + "\n" for row in free)


def moving_ai(free):
    return "type octile\nheight {}\nwidth {}\nmap\n".format(*free.shape) + spell(free, "@", ".")


@pytest.fixture
def read(tmp_path):
    def read(name, content, wall=None):
        path = tmp_path / name
        if isinstance(content, Image.Image):
            content.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_map(path, wall).free.tolist()

    return read


SAMPLES = {
    "plain.txt": spell(FREE, "#", "."),
    "spaces.txt": spell(FREE, "x", " "),
    "digits.txt": spell(FREE, "1", "0", " "),
    "digits.csv": spell(FREE, "1", "0", ","),
    "floats.csv": spell(FREE, "1.0", "0.0", ", "),
    "quoted.csv": spell(FREE, '"#"', '""', ","),
    "semicolons.csv": spell(FREE, "x", "", ";"),
    "tabs.tsv": spell(FREE, "x", "", "\t"),
    "berkeley.lay": "%%%%%\n%P %%\n%%.G%\n%%%%%\n",
    "octile.map": moving_ai(FREE),
    "marks.txt": "#####\n#S.##\n##AB#\n#####\n",
    "goal.csv": "1,1,1,1,1\n1,2,0,1,1\n1,1,0,3,1\n1,1,1,1,1\n",
    "blocks.txt": spell(FREE, "█", " "),
    "dashes.txt": spell(FREE, "#", "-"),
    "lines.txt": "+--++\n|  ++\n++ E|\n++--+\n",
    "boxes.txt": "┌──┬┐\n│  └┤\n├┐  │\n└┴──┘\n",
    "long row.lay": "%%%%%\n %P %%\n%%.G%\n%%%%%%\n",
    "bars.txt": spell(FREE, "1", "0", "|"),
    "savetxt.txt": spell(FREE, f"{1:.18e}", f"{0:.18e}", " "),
    "sized.txt": "4 5\n" + spell(FREE, "1", "0", " "),
    "pandas.csv": ",0,1,2,3,4\n0,1,1,1,1,1\n1,1,0,0,1,1\n2,1,1,0,0,1\n3,1,1,1,1,1\n",
    "float index.csv": "0.0,1.0,2.0,3.0,4.0\n" + spell(FREE, "1.0", "0.0", ","),
    "no index.csv": "0,1,2,3,4\n" + spell(FREE, "1", "0", ","),
    "no header.csv": "0,1,1,1,1,1\n1,1,0,0,1,1\n2,1,1,0,0,1\n3,1,1,1,1,1\n",
    "r.csv": '"V1","V2","V3","V4","V5"\n' + spell(FREE, "1", "0", ","),
    "lettered.csv": ";A;B;C;D;E\n1;x;x;x;x;x\n2;x;;;x;x\n3;x;x;;;x\n4;x;x;x;x;x\n",
    "ruled.txt": "  01234\n" + "".join(f"{i} {row}\n" for i, row in enumerate(GRID)),
    "chess.txt": "  a b c d e\n" + "".join(f"{4 - i} {' '.join(r)}\n" for i, r in enumerate(GRID)),
    "printed.txt": f"{1 - FREE}\n",
    "printed floats.txt": f"{1.0 - FREE}\n",
    "stars.txt": "*****\n*S **\n** E*\n*****\n",
    "noughts.txt": spell(FREE, "X", "O"),
    "numbered places.txt": "#####\n#1.##\n##.2#\n#####\n",
    "underlined.txt": "Cellar\n-----\n" + spell(FREE, "#", "."),
    "sides.txt": "4\n5\n" + spell(FREE, "#", "."),
    "list.json": f"{(1 - FREE).tolist()}\n",
    "list.py": "maze = [\n" + "".join(f"    {row},\n" for row in (1 - FREE).tolist()) + "]\n",
}
SAVES = {
    "as is": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank ends": lambda text: "\n" + text + "\n  \n\n",
    "no last line end": lambda text: text[:-1],
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "one trailing space": lambda text: text[:-1] + " \n",
    "upper case": str.upper,
    "title": lambda text: "Lab 2\n" + text,
    "titles": lambda text: "# East wing, level 1\n倉庫\n\n" + text,
    "fenced": lambda text: f"```text\n{text}```\n",
    "double spaced": lambda text: text.replace("\n", "\r\r\n"),
    "one blank line": lambda text: "\n\n".join(text.rsplit("\n", 2)[:2]) + "\n",
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", SAMPLES)
def test_the_way_a_file_was_saved_changes_nothing(read, name, save):
    assert read(name.upper(), SAVES[save](SAMPLES[name])) == FREE.tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",,,\n,0,1,\n,1,0,\n,,,\n", [".#", "#."]),
        ("sep=;\n0;1\n1;0\n", [".#", "#."]),
        (",,,\nx,x,x,\nx,,x,\nx,x,x,\n,,,\n", ["###", "#.#", "###"]),
        (",,\n,x,\n,,\n", ["...", ".#.", "..."]),
        ("x,,x\n,,\nx,,x\n", ["#.#", "...", "#.#"]),
        ("#  \n   \n # \n", ["#..", "...", ".#."]),
        ("# # #\n# # #\n", ["#.#.#", "#.#.#"]),
        ("  #.\n  .#\n", ["#.", ".#"]),
        ("####\n#  #\n#\n####\n", ["####", "#..#", "#...", "####"]),
        ("1 0 1\n1 1 1\n", ["#.#", "###"]),
        ("1,1\n,\n1,0\n", ["##", "#."]),
    ],
)
def test_empty_cells_are_floor_unless_they_are_a_margin(text, expected):
    assert spell(parse_grid(text), "#", ".").split() == expected


@pytest.mark.parametrize(
    ("text", "wall", "expected"),
    [
        ("SFFF\nFHFH\nHFFG\n", "H", ["....", ".#.#", "#..."]),
        ("Garden\n\nWWWW\nW~TW\nWggW\n", "WT", ["####", "#.##", "#..#"]),
        ("0,0,0\n0,1,1\n", "0", ["###", "#.."]),
        ("0.0,1.0,2.0,1.0\n2.0,0.0,0.0,1.0\n", "12", [".###", "#..#"]),
        ("100,0,1\n-1,0,100\n", "100,-1", ["#..", "#.#"]),
        ("wall,wall,wall\nwall,lawn,wall\n", "wall", ["###", "#.#"]),
        ("* * *\n* o o\n", "*", ["###", "#.."]),
        ("type octile\nheight 1\nwidth 3\nmap\n@TW\n", "@T", ["##."]),
    ],
)
def test_named_walls_are_the_only_walls(read, text, wall, expected):
    assert spell(read("a.txt", text, wall), "#", ".").split() == expected


@pytest.mark.parametrize(("name", "message"), [("a.txt", "no cell is"), ("a.png", "text or CSV")])
def test_wall_symbols_that_cannot_apply_are_refused(read, name, message):
    with pytest.raises(UserError, match=message):
        read(name, "#.\n", "W")


def test_a_key_below_and_marks_on_the_edge_are_told_apart(read):
    text = "S  B\n ## \nA  G\n\n# = wall\nS = start\n"
    assert spell(read("a.txt", text), "#", ".").split() == ["....", ".##.", "...."]


@given(arrays(bool, st.tuples(st.integers(1, 8), st.integers(1, 8))).filter(np.any))
def test_any_room_survives_each_text_format(free):
    tables = (spell(free, "1", "0", separator) for separator in "; ")
    drawn = [] if free.all() else [spell(free, "%", ".")]
    for text in (spell(free, "#", "."), *tables, *drawn, moving_ai(free)):
        assert np.array_equal(parse_text(text, ".lay"), free)
    shown = json.loads(describe(Room(free), as_json=True))
    assert (shown["rows"], shown["cols"]) == free.shape
    assert np.array_equal(parse_grid("\n".join(shown["grid"])), free)


@given(st.text('#.x0 ,;\t"\r\n%?', max_size=30))
def test_any_text_is_a_rectangle_or_a_one_line_message(text):
    try:
        assert parse_text(text, "").ndim == 2
    except UserError as error:
        assert "line" in str(error) and "\n" not in str(error)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "line 1: the map is empty"),
        ("a.txt", "\n##\n#.#\n###\n", "line 2 has 2 cells, but line 3 has 3"),
        ("a.csv", "x,x,x\nx,\nx,x,x\n", "line 2 has 2 cells"),
        ("a.txt", "#  #\n\n  ##\n", "line 2 is blank: delete it"),
        ("a.txt", "###\n#.#\n###\n\n###\n#.#\n###\n", "line 4 is blank, between two maps"),
        ("a.txt", "#####\n#TTT#\n#...#\n", "line 2, column 4: unknown symbol 'T'.*--wall"),
        ("a.txt", "WWW\n...\n...\nWWW\n", "line 1, column 1: unknown symbol 'W'"),
        ("a.txt", "S.@\n..G\n", "unknown symbol '@'"),
        ("a.txt", "#####\n#.-.#\n#####\n", "unknown symbol '-'"),
        ("a.txt", " _ _\n|_  |\n|_ _|\n", "unknown symbol '_'"),
        ("a.csv", "0,2,3,4\n1,1,1,1\n1,0,0,1\n", "numbered, but not in order"),
        ("a.csv", "0,1,2\n0,1,0\n0,0,0\n", "line 1 may number the columns"),
        ("a.txt", "###\n#?#\n", r"line 2, column 2: unknown symbol '\?'"),
        ("a.csv", "1,1\nHall,\n1,0\n", "line 2, column 1: unknown symbol 'Hall'"),
        ("a.txt", "##\n##\n", "all wall"),
        ("a.xlsx", b"PK\x03\x04\xff\xfe", "UTF-8 text or CSV"),
        ("a.map", "type octile\nheight 3\nwidth 2\nmap\n..\n..\n", "header says 3"),
        ("a.map", "type octile\nheight 2\nwidth 2\nmap\n..\n...\n", "line 6 has 3 cells"),
        ("a.map", "type octile\nheight two\n", "line 2: expected"),
        ("a.map", "type octile\nheight 2\nmap\n..\n", "no width"),
        ("a.map", "type octile\nheight 999999999\nwidth 999999999\nmap\n.\n", "4,096"),
        ("a.txt", "." * (MAX_SIDE + 1), "4,096"),
        ("a.txt", ".\n" * 10 * MAX_SIDE, "4,096"),
        ("a.csv", "0," * 10 * MAX_SIDE, "4,096"),
        ("a.png", "not a picture", "not an image"),
        ("a.pgm", b"P5 9 9 255 abc", "damaged"),
        ("a.pgm", b"P5 5000 5000 255 abc", "4,096"),
        ("a.yaml", "image: [", "line 1: not valid YAML"),
        ("a.yaml", "", "keys such as image"),
        ("a.yaml", ROS, "its image .*room.png: No such file"),
        ("a.yaml", ROS.replace("negate", "negat"), "line 3: .*did you mean 'negate'"),
        ("a.yaml", ROS.replace("0.196", "0,196"), "line 5: free_thresh must be a number"),
        ("a.yaml", "image: room.png\n", "'free_thresh' is missing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_map_is_refused_with_its_name_and_the_cause(read, name, content, message):
    with pytest.raises(UserError, match=f"{name}: .*{message}"):
        read(name, content)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "absent.txt", tmp_path / "absent.png", tmp_path):
        with pytest.raises(UserError, match=path.name):
            read_map(path)


def test_a_small_image_that_claims_a_huge_size_is_refused(read):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 10**6, 10**6, 8, 0, 0, 0, 0))
    with pytest.raises(UserError, match="4,096"):
        read("huge.png", b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))


def test_the_widest_room_is_read(read):
    assert np.shape(read("wide.txt", "." * MAX_SIDE + " \n")) == (1, MAX_SIDE)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "LA", "CMYK"])
def test_dark_is_wall(read, mode):
    assert read("room.tif", Image.fromarray(FREE).convert("L").convert(mode)) == FREE.tolist()


@pytest.mark.parametrize("name", ["room.png", "room.pgm"])
def test_sixteen_bit_shades_are_scaled(read, name):
    image = Image.fromarray(np.where(FREE, 60_000, 5_000).astype(np.uint16))
    assert read(name, image) == FREE.tolist()


def test_a_transparent_background_is_floor(read):
    pixels = np.zeros((*FREE.shape, 4), np.uint8)
    pixels[~FREE, 3] = 255
    assert read("room.png", Image.fromarray(pixels)) == FREE.tolist()


@pytest.mark.parametrize(
    ("kind", "white"),
    [("u2", 4095), ("u2", 255), ("i4", 255), ("i4", 65_535), ("i4", 2**31 - 1), ("f4", 1)],
)
def test_a_deep_image_need_not_fill_its_range(read, kind, white):
    image = Image.fromarray(np.where(FREE, 0.9 * white, 0.1 * white).astype(kind))
    assert read("room.tif", image) == FREE.tolist()


@pytest.mark.parametrize("image", ["room.pgm", "/home/robot/room.pgm", r"C:\maps\Room.PGM"])
def test_unexplored_grey_is_never_floor(read, image):
    saved = Image.fromarray(np.array([[0, 205, 254]], np.uint8))
    assert read("room.pgm", saved) == [[False, False, True]]
    settings = ROS.replace("room.png", image).replace("0.196", "0.25")
    assert read("room.yaml", settings) == [[False, False, True]]


@pytest.mark.parametrize("mode", ["trinary", "scale"])
def test_transparent_is_unknown_to_a_robot(read, mode):
    read("room.png", Image.fromarray(np.array([[[255, 0], [255, 255], [0, 255]]], np.uint8)))
    assert read("room.yaml", f"{ROS}mode: {mode}\n") == [[False, True, False]]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (ROS, [False, False, False, True, True]),
        (ROS.replace("negate: 0", "Negate: true"), [True, True, False, False, False]),
        (ROS + "mode: raw\n", [True, False, False, False, False]),
    ],
)
def test_ros_thresholds_leave_unknown_cells_out(read, tmp_path, settings, expected):
    Image.fromarray(np.array([[0, 40, 205, 206, 254]], np.uint8)).save(tmp_path / "room.png")
    assert read("room.yaml", settings) == [expected]
