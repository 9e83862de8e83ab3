"""python -m benchmarks [dice] [replies] [load] [tracker] [commands] [disk] [fairness]"""

import asyncio
import os
import platform
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import commands, disk, fairness, load, replies, tracker
from benchmarks.process import ROOT

_RENAMED = {"parse": "_parser", "constants": "_constants"}
WITH_A_FOLDER = {
    "replies": replies.run,
    "load": load.run,
    "tracker": tracker.run,
    "commands": commands.run,
    "disk": disk.run,
    "fairness": fairness.run,
}

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or ["dice", *WITH_A_FOLDER]:
    if name == "dice":
        # d20's parser imports these by names that Python has dropped.
        sys.modules |= {f"sre_{old}": import_module(f"re.{new}") for old, new in _RENAMED.items()}
        from benchmarks import dice

        dice.run()
        continue
    # Beside the project, because a temporary folder in memory would make durable writes free.
    with TemporaryDirectory(prefix=".benchmark-", dir=ROOT) as folder:
        asyncio.run(WITH_A_FOLDER[name](Path(folder)))
