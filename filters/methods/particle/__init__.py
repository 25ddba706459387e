"""The merging particle filter: at most one weighted particle in each state.

    predict   weights = np.bincount(successors, weights[:, None] * probabilities)
    update    weights *= likelihood[states], and then thin the light particles away

It starts from the whole prior, and a move shares each particle out exactly, so nothing is left to
luck but the thinning. With n, `capped.py` thins to n at random. Without, `merging.py` drops only
what is negligible, and `crowded.py` holds a cloud that fills much of the model.
"""
