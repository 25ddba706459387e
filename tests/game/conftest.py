import textwrap
from pathlib import Path

import pytest

STARTER = Path(__file__).parents[2] / "docs" / "starter_filter.py"
RESAMPLE = """
self.particles = self.rng.choice(self.particles, self.n, p=self.weights)
self.weights = np.full(self.n, 1 / self.n)
"""


@pytest.fixture
def student_file(tmp_path):
    """Writes the starter file with `resample` filled in, or other source, after some edits."""

    def write(resample=RESAMPLE, edits=(), source=None, name="student.py"):
        if source is None:
            body = textwrap.indent(resample, " " * 8)
            source = STARTER.read_text("utf-8").replace("        # Your code goes here.", body)
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / name).write_text(source, "utf-8")
        return tmp_path / name

    return write
