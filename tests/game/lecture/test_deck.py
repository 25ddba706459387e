"""Decks as lecturers write them."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from game.cli import main
from game.errors import UserError
from game.lecture.deck.file import read_deck, shipped_text
from game.lecture.deck.words import Words
from game.lecture.export import pages
from game.ui.theme import DARK

SAMPLE = Path(__file__).parent / "version-1" / "deck.toml"
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)


def content(deck):
    toy = deck.setup.toy
    numbers = [table.tolist() for table in (toy.start, toy.transition, toy.emission)]
    chapters = [(c.name, c.title, c.steps, c.texts, vars(c.words)) for c in deck.chapters]
    return chapters, deck.what_ifs, toy.states, toy.readings, toy.heard, numbers


def screens(deck, scene):
    canvases = (page.render((1024, 768), DARK) for page in pages(deck, scene))
    return [[placed.text for placed in canvas.placed] for canvas in canvases]


def test_the_written_deck_is_the_shipped_one_and_never_replaces_a_file(tmp_path, shipped, capsys):
    path = tmp_path / "mine.toml"
    assert main(["lecture", "--write-deck", str(path)]) == 0
    assert content(read_deck(path)) == content(shipped)
    path.write_text("# mine")
    assert main(["lecture", "--write-deck", str(path)]) == 2
    assert "is there already" in capsys.readouterr().err
    assert content(read_deck(path)) == content(shipped)


def test_a_version_1_deck_is_presented_in_its_own_order_words_and_symbols(lecturer):
    deck = read_deck(SAMPLE)
    user, seen = lecturer(deck=deck), []
    for _ in deck.places:
        user.finish()
        assert not any(placed.elided for placed in user.window.canvas.placed)
        seen.append(user.text)
        user.press("pagedown")
    assert [text.split("\n")[0] for text in seen[::3]] == [
        "1  Der Vorwärtsalgorithmus",
        "2  Im Rückblick",
        "3  Der Teilchenfilter",
        "4  Der dunkle Raum",
    ]
    assert "Den Zustand zₜ aus den Messungen y₁…yₜ schätzen" in seen[0]
    assert "Korrektur: Sonne\n0.667" in seen[2]
    assert ["20% verhört" in text for text in seen[-2:]] == [False, True]
    assert "y₉ = Kalt" in seen[-1]
    assert [saved.title for saved in deck.what_ifs] == ["Doppelt so viel Rauschen"]
    assert not re.search(r"\b(the|and|of|is|each)\b", " ".join(seen), re.IGNORECASE)


def test_the_shipped_words_name_the_state_and_the_reading_only_by_their_symbols(shipped):
    for text in (text for chapter in shipped.chapters for text in chapter.texts.values()):
        maths = re.sub(r"\\(text|mathrm|mathbb|figure)\{[^}]*\}|\\[a-zA-Z]+", "", text.equation)
        assert not re.search("[SsXx]", maths), text.equation
        prose = f"{text.sentence} {text.terms} {text.table} {text.points}"
        assert not re.search(r"(?<![\w{])[Sx](?![a-zA-Z])", prose), prose


def test_every_word_and_symbol_in_every_picture_comes_from_the_deck(shipped, scene, show):
    """With the deck's letters struck out, none but the mathematics' own may be left."""

    def struck(value):
        if isinstance(value, str):
            return re.sub(
                r"(\{[^|{}]*\})|\{[^{}]*\}|[A-Za-z]", lambda found: found[1] or "ж", value
            )
        if isinstance(value, list):
            return [*map(struck, value)]
        return {key: struck(each) for key, each in value.items()}

    toy = replace(shipped.setup.toy, states=["а", "б"], readings=["в", "г"])
    for chapter in shipped.chapters:
        labels, names = struck(chapter.words.labels), struck(chapter.words.names)
        words = Words(labels, names, dict(zip("SsXx", "ΘθΩω", strict=True)))
        bare = {
            "sentence": "",
            "otherwise": "",
            "terms": "",
            "equation": "",
            "points": [],
            "table": [],
        }
        texts = {name: replace(text, **bare) for name, text in chapter.texts.items()}
        deck = replace(shipped, chapters=[replace(chapter, words=words, texts=texts)])
        for name, slide in scene(chapter.name, deck=deck, toy=toy).items():
            written = " ".join(placed.text for placed in show(slide).canvas.placed[1:])
            left = set(re.findall("[A-Za-z]{2,}|[Sx]", written))
            assert left <= {"log", "KL", "kB", "MB", "GB", "TB", "ms"}, (chapter.name, name)


def test_a_file_needs_only_what_it_changes(deck_of, shipped):
    deck = deck_of('[room.walk]\nsentence = "{cells} {cells|cell|cells}, {{S}} is {S}"')
    assert [c.steps for c in deck.chapters] == [c.steps for c in shipped.chapters]
    first, second, *_ = (page.slide for page in pages(deck, 0))
    assert (first.sentence, second.sentence[:14]) == ("100 cells, {S} is S", "The transition")
    assert first.equation == pages(shipped, 0)[0].slide.equation


def test_an_hmm_may_leave_out_its_start_and_what_was_heard(deck_of):
    toy = deck_of(
        """[hmm]
        states = ["a", "b", "c"]
        readings = [0, 1]
        transition = [[0.33, 0.33, 0.33], [1, 0, 0], ["1/4", "1/4", "1/2"]]
        emission = [[0.5, 0.5], [1, 0], [0, 1]]"""
    ).setup.toy
    assert [*toy.start, *toy.transition[0]] == pytest.approx([1 / 3] * 6)
    assert (toy.readings, toy.heard) == (["0", "1"], [0, 0, 1, 0])


def test_a_scene_of_the_lecturers_own(deck_of, tmp_path):
    Image.new("RGB", (40, 30), (1, 200, 3)).save(tmp_path / "plot.png")
    deck = deck_of(
        """order = ["mine"]
        [mine]
        steps = ["figure", "dates"]
        figure = { sentence = "Look", image = "plot.png", answer = "dates" }
        dates = { table = [["Week", "Due"], [3, "Friday"]], equation = '$e^{i \\pi} = -1$' }"""
    )
    assert pages(deck, 0)[0].render((1024, 768), DARK).surface.get_at((512, 384))[:3] == (1, 200, 3)
    assert screens(deck, 0)[1] == [
        "1  mine",
        "Answer",
        "",
        "Week",
        "Due",
        "3",
        "Friday",
        r"e^{i \pi} = -1",
    ]


@pytest.mark.parametrize(
    "text",
    ["{0} {} {rows.__class__} {rows:>99}", "100% of $5 and $x^2$ \\n", "<b>[red]", "=1+1 } {"],
)
def test_text_stays_text(deck_of, text):
    deck = deck_of(
        f"""order = ["forward"]
        hmm.states = ['{text}', "{{S}}"]
        forward.title = '{text}'
        forward.steps = ["hmm_forward"]
        forward.hmm_forward.sentence = '{text} {{state}}'
        forward.hmm_forward.equation = '\\figure{{state}}'"""
    )
    (shown,) = screens(deck, 0)
    assert {f"1  {text}", f"{text} {text}", f"Update: {text}", "Update: {S}"} <= set(shown)


MISTAKES = [
    ('order = [\n  "room",\n  "gibs",\n]', "line 3: unknown scene `gibs`: did you mean `gibbs`?"),
    (
        'title = "a"\n[partical]\ntitle = "b"',
        "line 2: unknown key `partical`: did you mean `particle`?",
    ),
    ('[room]\nsteps = ["walk", "grahp"]', "line 2: unknown step `grahp`: did you mean `graph`?"),
    (
        '[room.walk]\nnotes = "a"\n[room.ask]\nnotse = "b"',
        "line 4: unknown key `notse`: did you mean `notes`?",
    ),
    (
        '[room.walk]\nsentence = """\nIt has\n{cels}."""',
        "line 4: unknown figure `cels`: did you mean `cells`?",
    ),
    (
        "[room.walk]\nequation = '\\figure{row}'",
        "line 2: unknown figure `row`: did you mean `rows`?",
    ),
    (
        "[room.walk]\n\nequation = '\\frak{1}{2} \\alpah'",
        "line 3: the equation cannot be set: Unknown symbol: \\alpah",
    ),
    ('[room.walk]\nequation = "\\frac{1}{2}"', "line 2: put the equation in 'single quotes'"),
    ('[room.walk]\nequation = "\\S_t"', "line 2: an equation goes in 'single quotes'"),
    ("[room.walk]\nequation = 'P(s' | s)'", "line 2: text that has a ' in it goes in '''three"),
    ('title = "The "dark" room"', "line 1: text that has a \" in it goes in 'single quotes'"),
    ("title = „Filter“", 'line 1: use "straight quotes"'),
    ("\nlanguage = de\n", 'line 2: text goes in "quotes"'),
    ("[hmm]\ntransition = [\n  [.7, .3],\n]", "line 3: write 0.5, not .5"),
    ("[hmm]\nstart = [1/2, 1/2]", "line 2: a fraction goes in quotes"),
    ("[room]\n[hmm]\n[room]", "line 3: `[room]` is given twice"),
    ('title = "a"\ntitle = "b"', "line 2: `title` is given twice"),
    ("[übung.plan]", "line 1: a name with such letters goes in quotes"),
    ('[mine]\nsteps = ["a"]\norder = ["mine"]', "line 3: `order` must come before the first"),
    ('[room.ask]\nanswer = "anser"', "line 2: unknown step `anser`: did you mean `answer`?"),
    ('[room]\nwhat_if = "noisey"', "line 2: unknown what-if `noisey`: did you mean `noisy`?"),
    (
        '[room.walk]\nsentence = "' + "a" * 301 + '"',
        "line 2: `sentence` has 301 characters, and 300 fit",
    ),
    ('[room.walk]\nimage = "none.png"', "line 2: none.png: No such file"),
    ("[room]\ntitle = 3", "line 2: `room.title` must be text in quotes"),
    ('[room.labels]\nlayers = ["a"]', "line 2: `layers` must have 2 entries, not 1"),
    (
        '[symbols]\nstate = "z"\norder = ["room"]',
        "line 3: `order` must come before the first [table]",
    ),
    ('[symbols]\nreading = "obs"', "line 2: `reading` must be one letter"),
    ('\n[symbols]\nstate = "X"', "line 3: `state` and `reading` must be different letters"),
    ('font = "No Such Sans"', "line 1: the font 'No Such Sans' is neither a file nor installed"),
    ("order = []", "line 1: `order` must list from 1 to 36 scenes"),
    (
        'order = ["../up"]\n["../up"]\nsteps = ["a"]\na.sentence = ""',
        "line 1: a scene's name must be one word",
    ),
    ("version = 2", "line 1: this deck is from a newer release"),
    (
        "[hmm]\ntransition = [\n  [0.7, 0.3],\n  [0.3, 0.6],\n]",
        "line 4: the row of `transition` for Dry sums to 0.9, not 1",
    ),
    ('\n[hmm]\nstates = ["a", "b", "c"]', "line 2: `transition` needs 3 rows, one a state, not 2"),
    ("[hmm]\nstart = [1.5, -0.5]", "line 2: `start` has a probability below 0"),
    ("[hmm]\nstart = [nan, 1]", "line 2: `start` must hold numbers"),
    (
        '[hmm]\nheard = ["None", "None", "Umbrela"]',
        "line 2: unknown reading `Umbrela`: did you mean `Umbrella`?",
    ),
    (
        "[hmm]\nemission = [[1, 0], [1, 0]]",
        "line 1: this HMM can never give Umbrella, Umbrella, None",
    ),
    (
        '[what_if.a]\nreadings = { 2 = "Hott" }',
        "line 2: unknown reading `Hott`: did you mean `Hot`?",
    ),
    ('[what_if.a]\nnoise = 1\njumps = { 2 = "E1" }', "line 3: the room has no free cell `E1`"),
    ('[what_if.a.jumps]\n21 = "far"', "line 2: `21` must be a beat, from 1 to 20"),
    ("[what_if.a]\nnoise = 3", "line 2: `noise` must be from 0 to 2"),
    ('title = "a"\nTitle = "b"', "line 2: `title` is given twice"),
    ("a = " + "[" * 5000, "nested too deeply"),
]


@pytest.mark.parametrize(("text", "says"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_gets_its_line_and_the_nearest_word(deck_of, text, says):
    with pytest.raises(UserError, match=re.escape(says)):
        deck_of(text)


def test_an_equation_with_no_picture_takes_the_middle_of_the_slide(deck_of):
    deck = deck_of("room.steps = ['own']\nroom.own.equation = 'a + b'")
    placed = pages(deck, 0)[0].render((1280, 720), DARK).placed[-1]
    assert placed.text == "a + b" and placed.pixels > 60 and abs(placed.ink.centery - 400) < 40


def test_everyday_latex_is_known(deck_of):
    deck = deck_of(r"room.walk.equation = 'a \le b \implies \left( b \ge a \right) \iff c'")
    assert pages(deck, 0)[0].slide.equation.startswith(r"a \leq b \Longrightarrow \left( b \geq")


def test_the_line_is_found_in_the_whole_deck(deck_of):
    text = shipped_text().replace("textbook filter loses the bot in {bootstrap}", "{bootstrp}")
    with pytest.raises(
        UserError, match=f"line {text[: text.index('bootstrp')].count(chr(10)) + 1}:"
    ):
        deck_of(text)


KEYS = """order font version symbols symbols.state hmm hmm.states hmm.start hmm.heard hmm.emission
what_if what_if.a what_if.a.jumps what_if.a.readings.2 what_if.a.doublings names.bands labels.large
room room.steps room.labels room.minutes room.walk room.walk.table room.walk.points room.walk.like
room.walk.image room.walk.source room.walk.equation"""
VALUES = r"""'' 'a' "\u0000" 1 nan true 1979-05-27 [] [[]] [1,2] {} ['a','b'] [{a=1}] {a=[]}
[[1,0],2] ['1e999999999',1]"""


@with_files
@given(st.sampled_from(KEYS.split()), st.sampled_from(VALUES.split()))
def test_any_value_anywhere_is_taken_or_named(deck_of, key, value):
    try:
        deck = deck_of(f"{key} = {value}")
    except UserError as error:
        assert "line 1: " in str(error)
    else:
        pages(deck, 0)[0].render((800, 600), DARK)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: re.sub(r"(?<=\w = )\d+$", r'"\g<0>"', text, flags=re.M),
        lambda text: re.sub(r"^\[[\w.]+\]$|^\w+ =", lambda key: key[0].title(), text, flags=re.M),
        lambda text: text.replace('"hindsight"', '" Hindsight"').replace(
            '"hand_ask"', '"HAND_ASK"'
        ),
        lambda text: "".join(f"\t{line}  \n\n" for line in text.splitlines()),
    ],
)
def test_a_deck_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "saved.toml").write_bytes(saved(SAMPLE.read_text("utf-8")).encode())
    assert content(read_deck(tmp_path / "saved.toml")) == content(read_deck(SAMPLE))


@pytest.mark.parametrize(
    ("wanted", "place"), [("5", (4, 0)), ("5.3", (4, 2)), (" Room.Ask", (0, 4))]
)
def test_a_talk_can_start_at_a_step(shipped, wanted, place):
    assert shipped.find(wanted) == place


@pytest.mark.parametrize(
    ("wanted", "says"),
    [("room.aks", "did you mean `ask`"), ("1.7", "from 1 to 6"), ("0", "from 1")],
)
def test_a_step_that_is_not_there_is_named(shipped, wanted, says):
    with pytest.raises(UserError, match=says):
        shipped.find(wanted)


def test_long_words_shrink_to_fit(deck_of):
    sentence = "Donaudampfschifffahrtsgesellschaft " * 8
    deck = deck_of(f'room.walk.sentence = "{sentence}"\nroom.labels.you = "{sentence[:30]}"')
    canvas = pages(deck, 0)[0].render((1024, 768), DARK)
    assert canvas.overflows() == []
    assert not any(placed.elided for placed in canvas.placed)


def test_the_manuals_decks_can_be_shown(deck_of):
    manual = (Path(__file__).parents[3] / "docs" / "decks.md").read_text("utf-8")
    first, saved, last = map(deck_of, re.findall(r"```toml\n(.*?)```", manual, re.DOTALL))
    assert "bet on Rain: zₜ has it with chance 0.415" in pages(first, 0)[1].slide.sentence
    assert saved.what_ifs[0].under(saved.setup).teleports == ((3, 9),)
    assert pages(last, 1)[1].slide.sentence == "And if it had been Hot?"


def test_a_whole_deck_that_version_1_wrote_still_opens():
    """So no scene, step, label or figure that it names may go."""
    assert len(read_deck(SAMPLE.with_name("written.toml")).chapters) == 15
