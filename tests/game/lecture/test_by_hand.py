"""Every number on the by-hand steps, read off the slide and worked out again by listing all cases.

Nothing here calls a filter. What was drawn at random is read from the slide, as the hall would.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import accumulate, product
from math import log, prod

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

NUMBER = r"(?<![\w.])−?\d+(?:\.\d+)?(?:e−\d+)?(?!\w|\.\d)"


class Model:
    def __init__(self, states, start, moves, emits, heard):
        self.states, self.start, self.moves, self.emits = states, start, moves, emits
        self.heard, self.each = heard, range(len(states))

    def joint(self, path, heard):
        moving = prod(self.moves[a][b] for a, b in zip(path, path[1:], strict=False))  # noqa: RUF007
        hearing = prod(self.emits[path[t]][self.heard[t]] for t in range(heard))
        return self.start[path[0]] * moving * hearing

    def paths(self, beats, heard):
        return {path: self.joint(path, heard) for path in product(self.each, repeat=beats)}

    def belief(self, t, heard):
        paths = self.paths(max(t + 1, heard), heard)
        total = sum(paths.values())
        return [sum(p for path, p in paths.items() if path[t] == s) / total for s in self.each]

    def evidence(self, heard):
        return sum(self.paths(heard, heard).values())

    def likelihood(self, t):
        return [row[self.heard[t]] for row in self.emits]


def small_room():
    cells = list(product(range(3), repeat=2))
    beside = [[abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for b in cells] for a in cells]
    moves = [[0.6 * near / sum(row) + 0.4 * (i == j) for j, near in enumerate(row)]
             for i, row in enumerate(beside)]  # fmt: skip
    hot, warm, cool = [0.7, 0.2, 0.1], [0.2, 0.6, 0.2], [0.1, 0.2, 0.7]
    emits = [hot, hot, warm, hot, warm, cool, warm, cool, cool]
    return Model([f"{'ABC'[c]}{r + 1}" for r, c in cells], [1 / 9] * 9, moves, emits, [0, 1])


ROOM = small_room()
UMBRELLA = Model(
    ["Rain", "Dry"], [0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]], [0, 0, 1, 0]
)


@pytest.fixture
def read(show):
    """A slide's sentence, its picture's texts less the pseudocode, and its equation's figures."""

    def texts(slide):
        placed = [each.text for each in show(slide).canvas.placed]
        picture = placed[placed.index(slide.sentence) + 1 : len(placed) - 1 - bool(slide.terms)]
        for line in slide.words.each("code") if "code" in slide.words.labels else ():
            if line.strip() in picture:
                del picture[(at := picture.index(line.strip())) - 1 : at + 1]
        return [slide.sentence, *picture, *re.findall(r"\\text\{([^}]*)\}", slide.equation)]

    return texts


def check(texts, *expected):
    """All the numbers, in order, each right to the three figures that are shown."""
    shown = [float(n.replace("−", "-")) for text in texts for n in re.findall(NUMBER, text)]
    wanted = [float(n) for part in expected for n in (part if isinstance(part, list) else [part])]
    assert shown == pytest.approx(wanted, rel=0.00501, abs=1e-12)


def across(columns):
    return [number for row in zip(*columns, strict=True) for number in row]


def test_the_small_room(scene, read):
    slides = scene("forward", "hand_update", "hand_predict", "hand_ask", "hand_answer")
    first, ahead, second = ROOM.belief(0, 1), ROOM.belief(1, 1), ROOM.belief(1, 2)
    sums = [1 / 9, 0.7, ROOM.evidence(1), first[0]]
    check(read(slides["hand_update"]), 3, 3, ROOM.start, ROOM.likelihood(0), first, sums)
    into = [row[0] for row in ROOM.moves]
    sums = across([[first[s] for s in (0, 1, 3)], [into[s] for s in (0, 1, 3)]])
    check(read(slides["hand_predict"]), first, into, ahead, sums, ahead[0])
    total = ROOM.evidence(2) / ROOM.evidence(1)
    check(read(slides["hand_ask"]), total, ahead, ROOM.likelihood(1))
    sums = [ahead[4], 0.6, total, second[4]]
    check(read(slides["hand_answer"]), second[4], ahead, ROOM.likelihood(1), second, sums)


def sprinkler(cloudy, on, rain):
    """The chance of yes for each variable."""
    return [0.5, 0.1 if cloudy else 0.5, 0.8 if cloudy else 0.2, [0, 0.9, 0.99][on + rain]]


def rain_given_the_evidence():
    def joint(*values):
        return prod(p if v else 1 - p for p, v in zip(sprinkler(*values[:3]), values, strict=True))

    by_rain = [sum(joint(cloudy, True, rain, True) for cloudy in (0, 1)) for rain in (0, 1)]
    return by_rain[1] / sum(by_rain)


CARDS = [[1, 0.5], [2, 0.1, 0.5], [3, 0.8, 0.2], [4, 0.99, 0.9, 0.9, 0]]


def one_sample(texts, evidence):
    """Each draw follows from its u. Returns the values, and the cards' right numbers."""
    results = [text for text in texts if text.startswith(("u =", "fixed"))]
    values, numbers = ["✓" in result for result in results], []
    for node, (result, chance) in enumerate(zip(results, sprinkler(*values[:3]), strict=True)):
        number = chance if node in evidence else float(result.split()[2])
        assert values[node] == (node in evidence or number < chance)
        numbers += [*CARDS[node], number]
    return values, numbers


def rows_of(texts, width):
    said = [text == "yes" for text in texts if text in ("yes", "no")]
    return [said[at : at + width] for at in range(0, len(said), width)]


def test_rejection_on_the_net(scene, read):
    slides = scene("rejection", "net", "net_draw", "net_ask", "net_answer")
    check(read(slides["net"]), *CARDS)
    first, numbers = one_sample(read(slides["net_draw"]), ())
    check(read(slides["net_draw"]), 0, 1, numbers)
    asked, answered = read(slides["net_ask"]), read(slides["net_answer"])
    samples, labels = rows_of(asked, 4), list(range(1, 9))
    assert (samples[0], samples) == (first, rows_of(answered, 4))
    check(asked, 8, labels)
    verdicts = [text == "keep" for text in answered if text in ("keep", "reject")]
    assert verdicts == [on and wet for _, on, _, wet in samples]
    rainy = [rain for _, on, rain, wet in samples if on and wet]
    kept, yes = len(rainy), sum(rainy)
    check(answered, kept, yes, yes / kept, rain_given_the_evidence(), labels, yes, kept, yes / kept)


def test_weighting_on_the_net(scene, read):
    slides = scene("weighting", "net_draw", "net_ask", "net_answer")
    first, numbers = one_sample(read(slides["net_draw"]), (1, 3))
    samples = rows_of(read(slides["net_ask"]), 2)
    assert samples[0] == first[::2]
    factors = [sprinkler(cloudy, True, rain)[1::2] for cloudy, rain in samples]
    weights = [prod(pair) for pair in factors]
    check(read(slides["net_draw"]), weights[0], numbers)
    columns = [range(1, 9), *zip(*factors, strict=True), weights]
    check(read(slides["net_ask"]), 8, 1, across(columns))
    counted = [weight * rain for weight, (_, rain) in zip(weights, samples, strict=True)]
    sums = [sum(counted), sum(weights), sum(counted) / sum(weights)]
    exact = rain_given_the_evidence()
    check(read(slides["net_answer"]), sums[2], exact, 1, across([*columns, counted]), sums)


def test_the_divergences(scene, read):
    slides, p = scene("meanfield", "kl", "kl_ask", "kl_answer"), [0.49, 0.02, 0.49]

    def panel(q, shown=True):
        terms = [a * log(a / b) for a, b in zip(q, p, strict=True)]
        return [0, 0.5, 1, *p, sum(p), *q, sum(q), *[*terms, sum(terms)] * shown]

    near, wide, narrow = [0.6, 0.1, 0.3], [0.3, 0.4, 0.3], [0.96, 0.02, 0.02]
    check(read(slides["kl"]), panel(near)[-1], panel(near))
    check(read(slides["kl_ask"]), panel(wide, False), panel(narrow, False))
    check(read(slides["kl_answer"]), panel(narrow)[-1], panel(wide)[-1], panel(wide), panel(narrow))
    assert panel(narrow)[-1] < panel(wide)[-1]


def check_particles(slides, read, model):
    texts = {name.removeprefix("hand_"): read(slide) for name, slide in slides.items()}
    labels = [1, 2, 3, 4, 5]

    def row(phase, head):
        at = texts[phase].index(head) + 1
        return [model.states.index(name) for name in texts[phase][at : at + 5]]

    def cells(states, values=None):
        inside = [[i + 1 for i, at in enumerate(states) if at == s] for s in model.each]
        return [n for s in model.each for n in [*([values[s]] if values else []), *inside[s]]]

    drawn = row("draw", "State")
    assert all(model.start[state] for state in drawn)
    check(texts["draw"], 5, 1, cells(drawn), labels, [0.2] * 5)
    fits = [model.likelihood(0)[state] for state in drawn]
    weights = [fit / sum(fits) for fit in fits]
    check(texts["weigh"], sum(fits), cells(drawn, model.likelihood(0)), labels, fits, weights)
    offset = float(re.findall(NUMBER, texts["ask"][0])[-1])
    assert 0 < offset < 0.2
    pointers = [offset + k / 5 for k in range(5)]
    hit = [next(i for i, edge in enumerate(accumulate(weights)) if p <= edge) for p in pointers]
    copied, numbers = [drawn[i] for i in hit], [i + 1 for i in hit]
    comb = texts["ask"][texts["ask"].index("Particle") - 1 :: -1]
    comb = [n for n in labels if comb.count(str(n)) == 2]  # A sliver has no room for its number.
    check(texts["ask"], 5, 0.2, offset, 1, cells(drawn), comb, offset, labels, weights)
    check(texts["resample"], numbers, 1, cells(copied), comb, pointers, labels, numbers)
    assert row("resample", "State") == row("move", "State") == copied
    moved = row("move", "Moves to")
    chances = [model.moves[a][b] for a, b in zip(copied, moved, strict=True)]
    assert all(chances)
    check(texts["move"], 2, cells(moved), labels, chances)
    counts, exact = dict(sorted(Counter(moved).items())), model.belief(1, 1)
    best = max(counts, key=counts.get)
    shares = [n for count in counts.values() for n in (count, 5, count / 5)]
    said = [counts[best], 5, counts[best] / 5, exact[best]]
    check(texts["predict"], said, cells(moved, exact), shares, [exact[s] for s in counts])


def check_forward(slides, read, model):
    beats, size = range(len(model.heard)), len(model.states)
    check(read(slides["hmm"]), size, len(model.emits[0]), model.start, *model.moves, *model.emits)
    predicted = [model.belief(t, t) for t in range(len(beats) + 1)]
    blocks = predicted, map(model.likelihood, beats), (model.belief(t, t + 1) for t in beats)
    check(read(slides["hmm_forward"]), len(beats), max(predicted[-1]), *map(across, blocks))


def check_gibbs(slides, read, model):
    def states_in(texts):
        return [model.states.index(text) for text in texts if text in model.states]

    beats = list(range(1, len(model.heard) + 1))
    check(read(slides["hand_model"]), model.start, *model.moves, *model.emits)
    guess = states_in(read(slides["hand_guess"]))
    check(read(slides["hand_guess"]), beats)
    joints = [model.joint([guess[0], s, *guess[2:]], len(beats)) for s in model.each]
    factors = [model.moves[guess[0]], model.likelihood(1), [row[guess[2]] for row in model.moves]]
    check(read(slides["hand_ask"]), beats, across(factors))
    products = [prod(row) for row in zip(*factors, strict=True)]
    chances, drawn = [p / sum(joints) for p in joints], states_in(read(slides["hand_answer"]))[1]
    check(read(slides["hand_answer"]), chances[drawn], beats, across([*factors, products, chances]))
    listed, width = states_in(read(slides["hand_sweeps"])), len(beats) + 1
    assert all(
        model.joint(listed[at : at + width], len(beats)) for at in range(0, 8 * width, width)
    )
    ends = listed[width - 1 :: width]
    best = max(model.each, key=ends.count)
    said = [ends.count(best), 8, ends.count(best) / 8, model.belief(len(beats), len(beats))[best]]
    check(read(slides["hand_sweeps"]), said, list(range(1, 9)))


def check_hindsight(slides, read, model):
    count = len(model.heard)
    beats = range(count)

    def later(t, s):
        start = [int(state == s) for state in model.each]
        rest = Model(model.states, model.moves[s], model.moves, model.emits, model.heard[t + 1 :])
        return rest.evidence(count - 1 - t) if t < count - 1 else sum(start)

    filtered, smoothed = ([model.belief(t, heard or t + 1) for t in beats] for heard in (0, count))
    given = across(filtered) + across([[later(t, s) for s in model.each] for t in beats])
    asked = model.states.index(slides["hand_ask"].step.figures["state"])
    before, after = max(filtered[1]), smoothed[1][asked]
    check(read(slides["hand_ask"]), 2, before, given)
    check(read(slides["hand_answer"]), before, after, given, across(smoothed))

    def best(t, heard):
        paths = model.paths(t + 1, heard).items()
        return [max(p for path, p in paths if path[-1] == s) for s in model.each]

    blocks = (
        (best(t, t) for t in beats),
        map(model.likelihood, beats),
        (best(t, t + 1) for t in beats),
    )
    top = max(model.paths(count, count).values())
    check(read(slides["hand_viterbi"]), *map(across, blocks), top)
    named = slides["hand_viterbi"].sentence.split(": ")[-1].rstrip(".").split(", ")
    assert model.joint([*map(model.states.index, named)], count) == pytest.approx(top)


def check_all(scene, read, deck, model, particles_on):
    def by_hand(name, *prefixes):
        steps = deck.chapters[deck.find(name)[0]].steps
        return scene(name, *(step for step in steps if step.startswith(prefixes)), deck=deck)

    check_forward(by_hand("forward", "hmm"), read, model)
    check_particles(by_hand("particle", "hand"), read, particles_on)
    check_gibbs(by_hand("gibbs", "hand"), read, model)
    check_hindsight(by_hand("hindsight", "hand"), read, model)


def test_the_umbrella_and_the_particles_in_the_small_room(scene, read, shipped):
    check_all(scene, read, shipped, UMBRELLA, ROOM)
    # As in Russell and Norvig's chapter on reasoning over time.
    assert [round(UMBRELLA.belief(t, t + 1)[0], 3) for t in (0, 1)] == [0.818, 0.883]


@st.composite
def models(draw):
    size, symbols = draw(st.integers(2, 5)), draw(st.integers(2, 5))

    def rows(count, width):
        tallies = st.lists(st.integers(0, 6), min_size=width, max_size=width).filter(any)
        drawn = [draw(tallies) for _ in range(count)]
        return [[Fraction(n, sum(row)) for n in row] for row in drawn]

    heard = draw(st.lists(st.integers(0, symbols - 1), min_size=3, max_size=5 if size < 4 else 3))
    states = ["Sun", "Fog", "Hail", "Snow", "Wind"][:size]
    return Model(states, rows(1, size)[0], rows(size, size), rows(size, symbols), heard)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(models())
def test_a_lecturers_own_hmm(scene, read, deck_of, model):
    assume(model.evidence(len(model.heard)))
    readings = ["Do", "Re", "Mi", "Fa", "So"][: len(model.emits[0])]
    deck = deck_of(
        f"""particles_on = "hmm"
        [hmm]
        states = {model.states}
        readings = {readings}
        start = {[str(p) for p in model.start]}
        transition = {[[str(p) for p in row] for row in model.moves]}
        emission = {[[str(p) for p in row] for row in model.emits]}
        heard = {[readings[x] for x in model.heard]}
        """
    )
    check_all(scene, read, deck, model, model)
