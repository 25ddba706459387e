"""Plain loops and lists, with one call to the generator for each draw. It always resamples."""


def pick(chances, rng):
    total = sum(chances)
    return int(rng.choice(len(chances), p=[chance / total for chance in chances]))


def predict(belief, transition):
    states = range(len(belief))
    return [sum(belief[s] * transition[s][j] for s in states) for j in states]


def update(belief, likelihood):
    joint = [b * x for b, x in zip(belief, likelihood, strict=True)]
    total = sum(joint)
    return [chance / total for chance in joint]


def move(particles, transition, rng):
    return [pick(transition[s], rng) for s in particles]


def rejection(start, transition, emission, readings, n, rng):
    kept = []
    for _ in range(n):
        path = []
        for reading in readings:
            path += move(path[-1:], transition, rng) if path else [pick(start, rng)]
            if pick(emission[path[-1]], rng) != reading:
                break
        else:
            kept.append(path)
    return kept


def weighting(start, transition, likelihoods, n, rng):
    paths, weights = [], []
    for _ in range(n):
        path, weight = [], 1.0
        for likelihood in likelihoods:
            path.append(pick(transition[path[-1]] if path else start, rng))
            weight *= likelihood[path[-1]]
        paths.append(path)
        weights.append(weight)
    return paths, weights


def resample(particles, weights, n, rng):
    copies = []
    for _ in range(n):
        left, i = rng.random() - weights[0], 0
        while left >= 0 and i + 1 < len(weights):
            i += 1
            left -= weights[i]
        copies.append(particles[i])
    return copies


def particle_update(particles, weights, likelihood, rng):
    n = len(particles)
    weights = update(weights, [likelihood[s] for s in particles])
    return resample(particles, weights, n, rng), [1 / n] * n


def particle_belief(particles, weights, size):
    belief = [0.0] * size
    for state, weight in zip(particles, weights, strict=True):
        belief[state] += weight
    return belief


def gibbs_conditional(path, t, start, transition, likelihoods):
    joint = []
    for state in range(len(start)):
        path[t] = state
        chance = start[path[0]] * likelihoods[0][path[0]]
        for u in range(1, len(path)):
            chance *= transition[path[u - 1]][path[u]] * likelihoods[u][path[u]]
        joint.append(chance)
    return [chance / sum(joint) for chance in joint]


def gibbs_sweep(path, start, transition, likelihoods, rng):
    for t in range(len(path)):
        path[t] = pick(gibbs_conditional(path, t, start, transition, likelihoods), rng)
    return path


def pair_move(pairs, transition, coupling, rng):
    def step(s, other):
        return pick([transition[s][j] * coupling[j][other] for j in range(len(transition))], rng)

    return [(step(a, b), step(b, a)) for a, b in pairs]


def pair_likelihood(pairs, first, second):
    return [0.5 * first[a] * second[b] + 0.5 * first[b] * second[a] for a, b in pairs]


def chance_of_any(pairs, weights, states):
    return sum(w for (a, b), w in zip(pairs, weights, strict=True) if a in states or b in states)
