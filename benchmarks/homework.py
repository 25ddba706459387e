"""Does the homework's marker get right and wrong answers right, whatever the seed?

    python benchmarks/homework.py [FOLDER ...] [--seeds 20] [--advice]
    python benchmarks/homework.py --zip class.zip [--students 200]

A wrong answer says what it should lose in a line such as `# Loses: resample, move`, or
`# Loses: Filter`. Any other file should get full marks. Names that start with `_` are helpers.
`--zip` writes a class of these answers as Moodle would, for timing `catch-the-bot check`.
"""

import argparse
import re
import sys
import tomllib
import zipfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from game.homework import marker
from game.homework.marks import Report

ANSWERS, BLIND = (Path(__file__).with_name(f"homework_{name}") for name in ("answers", "blind"))


class Answer(NamedTuple):
    path: Path
    loses: set[str]
    mistake: str | None = None


def answers_in(folder, scratch):
    """The folder's files, and its variants of them, which are written to `scratch`."""
    for path in sorted(folder.rglob("[!_]*.py")):
        line = re.search(r"# Loses: (.*)", path.read_text("utf-8"))
        yield Answer(path, set(re.findall(r"\w+", line[1])) if line else set())
    for table in sorted(folder.glob("variants.toml")):
        for name, variant in tomllib.loads(table.read_text("utf-8")).items():
            source = table.with_name(variant["file"]).read_text("utf-8")
            for old, new in variant.get("edits", ()):
                assert old in source, (name, old)
                source = source.replace(old, new)
            with (path := scratch / f"{name}.py").open("x", encoding="utf-8") as file:
                file.write(source + variant.get("add", ""))
            yield Answer(path, set(variant.get("loses", "").split()), variant.get("mistake"))


def judge(answer, seeds, advice):
    """On how many seeds it lost just what it should, for the reason that it should."""
    good, told = 0, Counter()
    for seed in range(seeds):
        report = marker.mark(answer.path, Report(is_class=False), seed, 20, Event())
        lost = {name: mark for name, mark in report.marks.items() if mark.mistake}
        named = all(answer.mistake in (None, mark.mistake) for mark in lost.values())
        good += (fine := set(lost) == answer.loses and named)
        for name, mark in lost.items():
            told[f"{name}: {mark.mistake}"] += 1
            if not fine or (advice and told[f"{name}: {mark.mistake}"] == 1):
                print(f"      seed {seed}, {name}: {mark.advice}")
    summary = "; ".join(f"{what} ({times})" for what, times in told.items()) or "full marks"
    print(f"{good:>2}/{seeds} {answer.path.stem}: {summary}", flush=True)
    return good == seeds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[ANSWERS, BLIND])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--only", default="", help="a pattern for the answers' names")
    parser.add_argument("--advice", action="store_true", help="print it, to be read for truth")
    parser.add_argument("--zip", type=Path)
    parser.add_argument("--students", type=int, default=200)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        found = (a for folder in options.folders for a in answers_in(folder, Path(scratch)))
        answers = [answer for answer in found if re.search(options.only, answer.path.stem)]
        if options.zip:
            with zipfile.ZipFile(options.zip, "w") as archive:
                for number, answer in enumerate(islice(cycle(answers), options.students)):
                    folder = f"Student {number}_{1000 + number}_assignsubmission_file_"
                    archive.write(answer.path, f"{folder}/project.py")
                    for helper in answer.path.parent.glob("_*.py"):
                        archive.write(helper, f"{folder}/{helper.name}")
            return 0
        held = [judge(answer, options.seeds, options.advice) for answer in answers]
    for kind, wrong in (("right", False), ("wrong", True)):
        these = [ok for ok, a in zip(held, answers, strict=True) if bool(a.loses) == wrong]
        print(f"{sum(these)} of {len(these)} {kind} answers were marked as they should be")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
