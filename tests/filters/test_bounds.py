import os
import subprocess
import sys
from pathlib import Path


def test_the_kernels_stay_within_their_arrays(tmp_path):
    """Kernels don't check their indices, so run the tests that stretch them with checks on."""
    here = Path(__file__).parent
    chosen = (
        "any_order or every_place or just_under or rooms_match or no_thinning or caps or heaviest"
    )
    chosen += " or possible_path or hindsight_matches or moves_are_independent or plain_one"
    chosen += " or tied_rows or its_pocket or part_far_behind or look_alike"
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "-k", chosen, *map(str, here.glob("test_*.py"))],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
