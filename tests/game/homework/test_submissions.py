import json
import zipfile
from pathlib import Path

import pytest

from game.errors import UserError
from game.homework import archive
from game.homework.submissions import Finder, expand
from game.measure import students

ANSWER = "class Filter: pass\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["%time\n", ANSWER]}]})


def zipped(files, name="class.zip"):
    with zipfile.ZipFile(name, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return Path(name)


@pytest.fixture(params=["zip", "folder", "wrapped", "wildcard"])
def find(request, tmp_path):
    """The same class, in each of the ways that a lecturer may have it."""

    def find(files):
        if request.param == "wrapped":
            files = {f"week 3/{name}": text for name, text in files.items()}
        path = zipped(files)
        if request.param in ("folder", "wildcard"):
            zipfile.ZipFile(path).extractall("class")
            path = Path("class/*" if request.param == "wildcard" else "class")
        return Finder(tmp_path / "scratch").find(expand([path]))

    return find


def test_canvas(find):
    found = find(
        {
            "a_11_900_project.py": ANSWER,
            "a_11_950_project-1.py": "import util\n" + ANSWER + "Filter.x = util.X",
            "a_11_951_util-1.py": "X = 7",
            "b_LATE_12_901_project.py.txt": ANSWER,
            "c_13_902_My work.ipynb": NOTEBOOK,
            "d_14_903_report.pdf": "",
            "e_15_text.html": "",
            "e_16_904_project.py": ANSWER,
            "._a_11_900_project.py": "\0",
            "__MACOSX/._b": "\0",
        }
    )
    assert [(s.student, s.student_id, s.late, s.latest, bool(s.path)) for s in found] == [
        ("a", "11", False, True, True),
        ("a", "11", False, False, True),
        ("b", "12", True, True, True),
        ("c", "13", False, True, True),
        ("d", "14", False, True, False),
        ("e", "15", False, True, False),
        ("e", "16", False, True, True),
    ]
    assert students.load(found[0].path).x == 7 and "only report.pdf" in found[4].problem
    assert all(callable(students.load(each.path)) for each in found if each.path)


def test_moodle(find):
    found = find(
        {
            "Zoe\u0308 A_1_assignsubmission_file_/project.py": "import util\n" + ANSWER,
            "Zoe\u0308 A_1_assignsubmission_file_/util.py": "def resample(): pass",
            "Zoe\u0308 A_1_assignsubmission_onlinetext_/onlinetext.html": "",
            "B_2_assignsubmission_file/work.zip": zipped(
                {"hw/a.py": ANSWER}, "in.zip"
            ).read_bytes(),
            "C_3_assignsubmission_file_/work.zip": "not a zip",
            "D_4_assignsubmission_file_/": "",
            "E_5_assignsubmission_file_project.py": ANSWER,
        }
    )
    told = {each.student: each.problem or each.path.name for each in found}
    assert len(found) == 5 and "can't be unpacked" in told.pop("C")
    assert told == {"Zoë A": "project.py", "B": "a.py", "D": "nothing handed in", "E": "project.py"}


def test_a_folder_for_each_student(find):
    files = ["s1.py", "s2/filter.py", "s2/._filter.py", "s3/filter.py.txt", "s4.docx", "s5/x.pdf"]
    found = find(dict.fromkeys([*files, "late/s6.py"], ANSWER))
    assert sorted((each.student, bool(each.path), each.late) for each in found) == [
        ("s1", True, False),
        ("s2", True, False),
        ("s3", True, False),
        ("s4", False, False),
        ("s5", False, False),
        ("s6", True, True),
    ]


def test_a_helper_is_no_student_but_a_broken_answer_is(find):
    found = find({"mine.py": "import util\n" + ANSWER, "util.py": "", "broken.py": "clas Filter"})
    assert [each.student for each in found] == ["broken", "mine"]


@pytest.mark.parametrize("name", ["x.ipynb", "x.zip", "x.py"])
def test_a_second_hand_in_that_cannot_be_opened_is_not_passed_over(find, name):
    broken = ANSWER.encode("utf-16") if name == "x.py" else NOTEBOOK[:20]
    found = find({"a_11_900_project.py": ANSWER, f"a_11_950_{name}": broken})
    assert [(s.latest, bool(s.problem)) for s in found] == [(True, True), (False, False)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_without_the_utf8_flag_keeps_its_accents(tmp_path, encoding):
    name = "Zoë Núñez".encode(encoding)
    path = zipped({"@" * len(name) + ".py": ANSWER})
    path.write_bytes(path.read_bytes().replace(b"@" * len(name), name))
    assert [each.student for each in Finder(tmp_path / "scratch").find([path])] == ["Zoë Núñez"]


def test_one_damaged_file_holds_up_nobody_else(tmp_path):
    path = zipped({"a.py": ANSWER + "# spoil", "b.py": ANSWER})
    path.write_bytes(path.read_bytes().replace(b"spoil", b"spilt"))
    first, second = Finder(tmp_path / "scratch").find([path])
    assert "CRC" in first.problem and second.path


@pytest.mark.parametrize("name", ["../out.py", "/out.py", "a\\..\\..\\out.py", "C:out.py", "big"])
def test_a_bad_zip_is_refused_before_anything_is_unpacked(name, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    path = zipped({"good.py": ANSWER, name: "#" * (2000 if name == "big" else 1)})
    with pytest.raises(UserError, match="limit" if name == "big" else "outside"):
        Finder(tmp_path / "scratch").find([path])
    assert list(tmp_path.iterdir()) == [tmp_path / "class.zip"]


def test_names_that_could_mislead(tmp_path):
    def students_in(*paths):
        found = Finder(tmp_path / "scratch").find(expand(map(Path, paths)))
        return sorted((each.student, each.late, each.latest) for each in found)

    files = dict.fromkeys(["a/hw_1_2_final.py", "b/hw_1_2_final.py", "late/b.py"], ANSWER)
    zipfile.ZipFile(zipped(files, "CS_4786_2017_all.zip")).extractall("CS_4786_2017_all")
    expected = [("a", False, True), ("b", False, False), ("b", True, True)]
    assert students_in("CS_4786_2017_all.zip") == students_in("CS_4786_2017_all") == expected
    assert students_in("CS*/*/hw*.py") == [("a", False, True), ("b", False, True)]
