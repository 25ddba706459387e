"""Who handed in what, from files, folders and zips as Canvas and Moodle give them."""

import glob
import os
import re
import shutil
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from game.errors import UserError
from game.homework.archive import Unpacker
from game.homework.marks import CLASS, is_project, names_in
from game.measure import notebooks, students

CODE = re.compile(r"\.(py|py\.txt|ipynb)$", re.IGNORECASE)
CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>LATE_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:(?P<upload>\d{3,})_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|comments)_?(?P<file>.*)"
)
COPY = re.compile(r"(?:-(\d{1,2})| ?\((\d{1,2})\))$")
"""What Canvas or a browser adds to the name of a file that comes again."""
NOT_WORK = (".csv", ".bak", ".json", ".png", ".pyc", ".db", ".ini", ".toml", ".lock", ".md")
"""Lying loose in a class's folder, these are the lecturer's, or this program's."""
LITTER = ("__MACOSX", "__pycache__")
DEEPEST = 3
"""Zips in zips."""


@dataclass(frozen=True)
class Submission:
    student: str
    file: str
    """As the lecturer would look for it."""
    student_id: str = ""
    late: bool = False
    latest: bool = True
    path: Path | None = None
    """What to mark. If there is nothing, `problem` says why."""
    problem: str = ""
    is_class: bool = False
    is_answer: bool = False
    """Whether it defines anything that the homework asks for."""


class _File(NamedTuple):
    path: Path
    label: str
    name: str
    """As the student saved it."""
    upload: int = 0
    late: bool = False
    problem: str = ""
    """Why it can't be opened, and so may hide an answer."""


class _Code(NamedTuple):
    file: _File
    defines: set[str]
    imports: set[str]

    @property
    def is_answer(self) -> bool:
        return CLASS in self.defines or is_project(self.defines)


def expand(paths: Iterable[Path]) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    found: list[Path] = []
    for path in paths:
        pattern = str(path.expanduser())
        matches = [str(path)] if path.exists() else glob.glob(pattern, recursive=True)  # noqa: PTH207
        if not matches:
            raise UserError(f"{path}: no such file")
        found += map(Path, sorted(matches))
    return list(dict.fromkeys(found))


class Finder:
    def __init__(self, scratch: Path) -> None:
        self._unpacker = Unpacker()
        self._folders = (scratch / str(number) for number in count())
        self.passed_over: list[str] = []

    def find(self, paths: Sequence[Path]) -> list[Submission]:
        found: list[Submission] = []
        loose: list[_File] = []
        for path in paths:
            file = _File(path, str(path), path.name)
            if path.name.startswith("._") or path.name in LITTER:
                continue
            if path.is_dir():
                one_of_many = len(paths) > 1 and not _holds_a_class(file, likely=True)
                if _sender(file) or one_of_many:
                    loose.append(file)
                else:
                    found += self._class(_inside(file))
            elif _is_zip(file) and not (len(paths) > 1 and _sender(file)):
                found += self._class(_inside(self._unpack(file)))
            else:
                loose.append(file)
        found += self._class(loose, named=True)
        return _told_apart(list({each.file: each for each in found}.values()))

    def _class(self, entries: list[_File], named: bool = False) -> Iterator[Submission]:
        """Those in one folder. `named` ones were asked for, so none is passed over."""
        senders: dict[tuple[str, str], list[_File]] = defaultdict(list)
        loose: list[_File] = []
        for entry in entries:
            if sender := _sender(entry):
                fields = sender.groupdict()
                name, upload = fields["file"] or entry.name, int(fields.get("upload") or 0)
                late = entry.late or bool(fields.get("late"))
                file = _File(entry.path, entry.label, name, upload, late)
                senders[fields["name"], fields["id"]].append(file)
            elif entry.path.is_dir() and _holds_a_class(entry, likely=len(entries) == 1):
                yield from self._class(_inside(entry))
            elif entry.path.is_dir() or _is_zip(entry):
                yield from self._students_zip_or_folder(entry)
            elif named or entry.path.suffix.lower() not in NOT_WORK:
                loose.append(entry)
            else:
                self.passed_over.append(entry.label)
        for (name, number), files in senders.items():
            yield from self._student(name, files, number)
        code = [
            _read(file) for each in loose if CODE.search(each.name) for file in self._walk(each)
        ]
        for each in _without_helpers(code):
            yield self._submission(_stem(each.file.name), each)
        stems = {_stem(each.file.name) for each in code}
        for file in loose:
            if CODE.search(file.name):
                continue
            if _stem(file.name) in stems:
                self.passed_over.append(file.label)
            else:
                yield from self._student(_stem(file.name), [file])

    def _students_zip_or_folder(self, entry: _File) -> Iterator[Submission]:
        if _is_zip(entry):
            with suppress(UserError):  # `_student` gives it a row, with the reason.
                entry = self._unpack(entry)._replace(name=_stem(entry.name))
                if _holds_a_class(entry, likely=False):
                    yield from self._class(_inside(entry))
                    return
        yield from self._student(_stem(entry.name) if _is_zip(entry) else entry.name, [entry])

    def _student(self, name: str, entries: list[_File], number: str = "") -> Iterator[Submission]:
        """A row for each of one student's answers, the latest first, or one that says why not."""
        files = [file for entry in entries for file in self._walk(entry)]
        code = _without_helpers([_read(f) for f in files if f.problem or CODE.search(f.name)])
        answers = [each for each in code if each.is_answer or each.file.problem]
        answers = answers or sorted(code, key=lambda each: len(each.defines))[-1:]
        answers.sort(key=lambda each: (_recency(each.file), each.is_answer), reverse=True)
        for each in answers:
            found = self._submission(name, each)
            if found.path and any(file.name != file.path.name for file in files):
                found = replace(found, path=self._restore_names(each.file, files))
            yield replace(found, student_id=number, latest=each is answers[0])
        if not answers:
            held = ", ".join(file.name for file in files[:5]) + ", ..." * (len(files) > 5)
            why = f"no .py, .py.txt or .ipynb file, only {held}" if files else "nothing handed in"
            late = any(entry.late for entry in entries)
            yield Submission(_composed(name), entries[0].label, number, late, problem=why)

    def _submission(self, name: str, code: _Code) -> Submission:
        file, is_class = code.file, CLASS in code.defines and not is_project(code.defines)
        found = Submission(_composed(name), file.label, late=file.late)
        found = replace(found, is_class=is_class, is_answer=bool(code.defines))
        return replace(found, problem=file.problem, path=None if file.problem else file.path)

    def _walk(self, entry: _File, zips: int = 1) -> Iterator[_File]:
        if entry.path.is_dir():
            try:
                inside = [file for file in _inside(entry) if not _is_linked_folder(file.path)]
            except OSError as error:
                inside = []
                yield entry._replace(problem=f"it can't be read: {error.strerror}")
            for file in inside:
                yield from self._walk(file, zips)
        elif _is_zip(entry) and zips < DEEPEST:
            try:
                yield from self._walk(self._unpack(entry), zips + 1)
            except UserError as error:
                yield entry._replace(problem=str(error))
        elif CODE.search(entry.name) and (damage := self._unpacker.damaged.get(entry.path)):
            yield entry._replace(problem=f"it can't be unpacked: {damage}")
        else:
            yield entry

    def _unpack(self, file: _File) -> _File:
        self._unpacker.unpack(file.path, folder := next(self._folders), file.label)
        return file._replace(path=folder)

    def _restore_names(self, answer: _File, files: list[_File]) -> Path:
        """A copy of the answer, with its helpers beside it under the names that it imports."""
        if answer.name == answer.path.name:
            return answer.path
        (folder := next(self._folders)).mkdir(parents=True)
        for file in [*sorted(files, key=_recency), answer]:
            name = COPY.sub("", _stem(file.name)) + file.name.removeprefix(_stem(file.name))
            name = name.removesuffix(".txt") if CODE.search(name) else name
            with suppress(OSError):
                shutil.copyfile(file.path, folder / name)
        return folder / name


def _told_apart(found: list[Submission]) -> list[Submission]:
    """`*/filter.py` names students by their folders, and a late hand-in outdates a timely one."""
    names = Counter(Path(each.file).name for each in found if not each.late)
    late = {(each.student, each.student_id) for each in found if each.late}
    for index, each in enumerate(found):
        file = Path(each.file)
        if names[file.name] > 1 and each.student == _stem(file.name) and file.parent.name:
            found[index] = replace(each, student=_composed(file.parent.name))
        elif not each.late and (each.student, each.student_id) in late:
            found[index] = replace(each, latest=False)
    return found


def _sender(file: _File) -> re.Match[str] | None:
    canvas = None if file.path.is_dir() else CANVAS.fullmatch(file.name)
    return MOODLE.fullmatch(file.name) or canvas


def _inside(folder: _File) -> list[_File]:
    def is_litter(path: Path) -> bool:
        hidden = path.name.startswith((".", "~$")) or path.name in LITTER
        return hidden or os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110

    late = folder.late or folder.name.lower() == "late"
    paths = sorted(path for path in folder.path.iterdir() if not is_litter(path))
    return [_File(p, str(Path(folder.label, p.name)), p.name, folder.upload, late) for p in paths]


def _holds_a_class(folder: _File, likely: bool) -> bool:
    """Rather than one student's work. That is `likely` if it was named, or has no neighbours."""
    if not os.access(folder.path, os.R_OK):
        return False
    inside = _inside(folder)
    if folder.name.lower() == "late" or any(map(_sender, inside)):
        return True
    if not likely:
        return False
    code = _without_helpers([_read(file) for file in inside if CODE.search(file.name)])
    return len(code) > 1 or any(file.path.is_dir() or _is_zip(file) for file in inside)


def _read(file: _File) -> _Code:
    source, problem = "", file.problem
    try:
        data = b"" if problem else file.path.read_bytes()
        if b"\0" in data:
            problem = students.NOT_TEXT
        elif notebooks.is_notebook(file.path):
            source = "\n".join(notebooks.code_cells(data))
        else:
            source = data.decode("utf-8-sig", "replace")
    except OSError as error:
        problem = f"it can't be read: {error.strerror}"
    except ValueError as error:
        problem = f"it is not a whole notebook: {error}"
    file = file._replace(problem=problem)
    lines = re.findall(r"(?m)^[ \t]*(?:from|import) +([\w., ]+)", source)
    return _Code(file, names_in(source), set(re.findall(r"\w+", " ".join(lines))))


def _without_helpers(code: list[_Code]) -> list[_Code]:
    imported = {name for each in code for name in each.imports - {_stem(each.file.name)}}
    used = {name for each in code if each.defines for name in each.imports} & imported
    return [e for e in code if e.is_answer or COPY.sub("", _stem(e.file.name)) not in used]


def _recency(file: _File) -> tuple[int, bool, float, int]:
    copy = COPY.search(_stem(file.name))
    changed = file.path.stat().st_mtime if file.path.exists() else 0
    # To the minute, since unpacking stamps files in no useful order.
    return file.upload, file.late, changed // 60, int(copy[1] or copy[2]) if copy else 0


def _is_zip(file: _File) -> bool:
    return file.path.suffix.lower() == ".zip" and not file.path.is_dir()


def _is_linked_folder(path: Path) -> bool:
    return path.is_symlink() and path.is_dir()


def _stem(name: str) -> str:
    return CODE.sub("", name) if CODE.search(name) else Path(name).stem


def _composed(name: str) -> str:
    """macOS keeps an accent apart from its letter, and a gradebook would not match that."""
    return unicodedata.normalize("NFC", name)
