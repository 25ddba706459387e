from pathlib import Path

import pytest

from benchmarks.homework import ANSWERS


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    """Writes a right answer to the project, and after it some source that may redefine a part."""

    def write(name="project.py", extra=""):
        (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text((ANSWERS / "vectorised.py").read_text("utf-8") + extra, "utf-8")
        return path

    return write
