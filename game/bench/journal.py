"""Each finished task as one line, so that a stopped run can take up where it left off."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec

from game.measure.sweep import Outcome


class Journal(Mapping[str, Any]):
    """Results by task. A line is [key#checksum, result, machine].

    Results stay as text until asked for, which takes a quarter of the memory, and makes a fresh
    one the same value as a resumed one.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.machines = path, set[str]()
        self._results: dict[str, bytes] = {}
        self.damaged = 0
        """How many lines were cut short or altered."""
        self._torn = False
        with suppress(FileNotFoundError), path.open("rb") as lines:
            for line in lines:
                self.damaged += bool(line.strip()) and not self._read(line)
                self._torn = not line.endswith(b"\n")

    def _read(self, line: bytes) -> bool:
        try:
            stamp, result, machine = msgspec.json.decode(line, type=tuple[str, msgspec.Raw, str])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return False
        key = stamp.rpartition("#")[0]
        if whole := stamp == _stamp(key, bytes(result)):
            self._keep(key, bytes(result), machine)
        return whole

    def add(self, outcome: Outcome) -> None:
        result = msgspec.json.encode(outcome.result)
        line = (_stamp(outcome.key, result), msgspec.Raw(result), outcome.machine)
        # A twin of this command may have finished and tidied up.
        with suppress(FileNotFoundError), self.path.open("ab") as file:
            file.write(b"\n" * self._torn + msgspec.json.encode(line) + b"\n")
        self._torn = False
        self._keep(outcome.key, result, outcome.machine)

    def _keep(self, key: str, result: bytes, machine: str) -> None:
        self._results[key] = result
        self.machines.add(machine)

    def __getitem__(self, key: str) -> Any:
        return msgspec.json.decode(self._results[key])

    def __contains__(self, key: object) -> bool:
        return key in self._results

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)


def _stamp(key: str, result: bytes) -> str:
    return f"{key}#{crc32(result, crc32(key.encode())):08x}"
