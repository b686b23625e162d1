#!/usr/bin/python3
"""Finds the differences of docs/finds.md again, and replays each without misstep.

Usage: find_all.py [--replay-only] [PROTOCOL...]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import tomllib
from replay import replay

HERE = Path(__file__).resolve().parent
MISSTEP = os.environ.get("MISSTEP_PROGRAM", "misstep")
# Most of the time goes into waiting for silence, so copies help even on few cores. Some servers count unknown
# commands, which multiplies their states; the best model within the time limit shows the differences too.
LEARNING = ["--effort", "0.3", "--extra-states", "0", "--reset-cost", "5", "-j", "3", "--time-limit", "120"]


def adapter_of(protocol: str, server: str, folder: Path) -> tuple[Path, str]:
    """The adapter for a server, and the value of SERVER that it needs."""
    if protocol == "ftp":
        return HERE.parent / "ftp" / f"{server}.toml", ""
    if protocol == "redis":
        adapter = folder / f"{server}.toml"
        adapter.write_text(
            (HERE.parent / "redis/adapter.toml").read_text().replace("redis-server", f"{server}-server")
        )
        return adapter, ""
    return HERE / protocol / "adapter.toml", next((HERE / protocol).glob(f"serve-{server}.*")).name


def differences(comparison: dict[str, Any], folder: Path) -> list[tuple[str, list[str]]]:
    """Learns each server, and gives the last input and the outputs of each way in which the models differ."""
    models = []
    for server in comparison["servers"]:
        adapter, script = adapter_of(comparison["protocol"], server, folder)
        models.append(str(folder / f"{server}.dot"))
        inputs = ["--inputs", comparison["inputs"]] if "inputs" in comparison else []
        command = [MISSTEP, "learn", "--adapter", str(adapter), "-o", models[-1], *inputs, *LEARNING]
        subprocess.run(command, env={**os.environ, "SERVER": script}, check=False)
    answer = subprocess.run([MISSTEP, "diff", *models, "--json"], capture_output=True, check=False)
    return [(each["input"], each["outputs"]) for each in json.loads(answer.stdout)["differences"]]


def compare(comparison: dict[str, Any], folder: Path, replay_only: bool) -> int:
    """Returns how many of its finds were not confirmed."""
    protocol, servers = comparison["protocol"], comparison["servers"]
    print(f"== {protocol}: {' and '.join(servers)}", flush=True)
    if "valkey" in servers and not shutil.which("valkey-server"):
        print("skipped: valkey-server is not on PATH")
        return 0
    found = None if replay_only else differences(comparison, folder)
    missed = 0
    for text, outputs in comparison["finds"].items():
        witness, expected = text.split(), outputs.split()
        replayed = [replay(protocol, name, *adapter_of(protocol, name, folder), witness) for name in servers]
        is_found = found is None or (witness[-1], expected) in found
        verdict = "NOT FOUND" if not is_found else "ok" if replayed == expected else "NOT REPLAYED"
        missed += verdict != "ok"
        print(f"{verdict}: {text}: {' against '.join(replayed)}", flush=True)
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replay-only", action="store_true", help="do not run misstep")
    parser.add_argument("protocols", nargs="*", help="by default all")
    arguments = parser.parse_args()
    missed = 0
    for comparison in tomllib.loads((HERE / "finds.toml").read_text())["comparison"]:
        if not arguments.protocols or comparison["protocol"] in arguments.protocols:
            with tempfile.TemporaryDirectory() as folder:
                missed += compare(comparison, Path(folder), arguments.replay_only)
    for manual in sorted(HERE.glob("*/manual.dot")):
        if not arguments.replay_only and (
            not arguments.protocols or manual.parent.name in arguments.protocols
        ):
            print(f"== {manual.parent.name} and its manual", flush=True)
            command = [MISSTEP, "test", str(manual), "--adapter", str(manual.with_name("adapter.toml"))]
            missed += subprocess.run(command, check=False).returncode != 0
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
