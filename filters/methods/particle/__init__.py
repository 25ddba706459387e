"""The merging particle filter: at most one weighted particle in each state.

    predict   weights = np.bincount(successors, weights[:, None] * probabilities)
    update    weights *= likelihood[states], and then thin the light particles away

It starts from the whole prior, and a move shares each particle out exactly, so nothing is left to
luck but the thinning. Read on in this order:

    ../cloud.py   the move
    capped.py     with n: thin to n at random
    crowded.py    a cloud that fills much of the model, held as a vector
    history.py    how a thinned cloud is rebuilt
    merging.py    with no n: drop only what is negligible, and decide when to rebuild
"""
