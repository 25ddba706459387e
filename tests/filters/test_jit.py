import shutil
import subprocess
import sys
from pathlib import Path

import filters


def test_editing_a_kernel_renews_the_cache_of_its_callers_in_other_files(tmp_path):
    copy = tmp_path / "filters"
    shutil.copytree(Path(filters.__file__).parent, copy, ignore=shutil.ignore_patterns("__py*"))
    header = "from filters.kernels.jit import kernel\n"
    caller = "from filters.kernels.callee import value\n@kernel\ndef call(): return value()"
    (copy / "methods" / "caller.py").write_text(header + caller)
    program = [sys.executable, "-c", "from filters.methods.caller import call; print(call())"]
    for value in (1, 22):
        (copy / "kernels" / "callee.py").write_text(f"{header}@kernel\ndef value(): return {value}")
        assert int(subprocess.check_output(program, cwd=tmp_path)) == value
        assert list((copy / "methods").rglob("caller.call*.nbc"))
