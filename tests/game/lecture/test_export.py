import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from game.errors import UserError
from game.lecture.app import run

NOTEBOOK = Path(__file__).parents[3] / "docs" / "filtering.ipynb"


def test_a_picture_for_each_step_a_gif_and_a_pdf_which_a_second_run_replaces(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for _ in range(2):
        run(scene="Room", export=tmp_path, theme="light")
    pictures = [f"01-room-0{step}.png" for step in range(1, 7)]
    assert {p.name for p in tmp_path.iterdir()} == {
        *pictures,
        "01-room.gif",
        "01-room.pdf",
        "01-room-worksheet.pdf",
        "01-room-answers.pdf",
        "notes.txt",
    }
    with (
        Image.open(tmp_path / pictures[0]) as picture,
        Image.open(tmp_path / "01-room.gif") as film,
    ):
        assert picture.size == (1920, 1080)
        assert min(picture.getpixel((0, 0))) > 200
        assert film.n_frames > 20
    slides, (questions,), (answers,) = (
        [" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / name).pages]
        for name in ("01-room.pdf", "01-room-worksheet.pdf", "01-room-answers.pdf")
    )
    assert len(slides) == len(pictures)
    assert slides[0].startswith(
        "1 The dark room A bot walks a dark room of 10×10 cells, and the cell"
    )
    assert all("which cell would you net?" in sheet for sheet in (questions, answers))
    assert ["The best cell" in sheet for sheet in (questions, answers)] == [False, True]


def test_mistakes_are_named(tmp_path):
    with pytest.raises(UserError, match="unknown scene 'gibs': did you mean `gibbs`"):
        run(scene="gibs")
    with pytest.raises(UserError, match="`order` leaves out"):
        run(deck_file=Path(__file__).parent / "version-1" / "deck.toml", filter_name="flow")
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="cannot export to"):
        run(export=tmp_path / "file")


def test_the_notebook_runs_without_pygame():
    cells = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    assert all(cell["outputs"] for cell in cells if cell["cell_type"] == "code")
    before = "import sys, matplotlib; matplotlib.use('agg'); sys.modules['pygame'] = None"
    after = "assert errors['particle'][-1] < errors['bootstrap'][-1] < errors['weighting'][-1]"
    subprocess.run([sys.executable, "-c", "\n".join([before, *code, after])], check=True)


def test_a_deck_exports_the_same_whatever_matplotlib_is_told(tmp_path):
    deck = tmp_path / "deck.toml"
    deck.write_text('order = ["forward"]\nforward.steps = ["hmm"]')
    run(deck_file=deck, export=tmp_path / "plain")
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nmathtext.default: bf")
    told = {
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MATPLOTLIBRC": str(tmp_path),
    }
    code = "import sys; from game.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "lecture", "--deck", deck, "--export", tmp_path / "told"]
    subprocess.run(command, env=os.environ | told, check=True)
    plain, other = (tmp_path / name / "01-forward-01.png" for name in ("plain", "told"))
    assert plain.read_bytes() == other.read_bytes()
