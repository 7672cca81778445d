"""Run a command as a user would, and measure it."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of all its processes together
    output: str
    processor_seconds: float  # of all its processes, which a busy machine changes little

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.processor_seconds:7.2f} CPU s {self.megabytes:6.0f} MB"


def measure(*command: object, folder: Path | None = None, statuses: tuple[int, ...] = (0,)) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        started, peak, used = time.perf_counter(), 0, sum(os.times()[2:4])
        process = subprocess.Popen(list(map(str, command)), cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output)
        waiting = threading.Thread(target=process.wait)
        waiting.start()
        while waiting.is_alive():
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(part.memory_info().rss for part in [parent, *parent.children(recursive=True)]))
            waiting.join(0.2)
        seconds = time.perf_counter() - started
        output.seek(0)
        if process.returncode not in statuses:
            raise SystemExit(output.read())
        return Cost(seconds, peak / 2**20, output.read().strip(), sum(os.times()[2:4]) - used)
