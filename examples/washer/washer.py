#!/usr/bin/env python3
"""The controller of washer.puml: an event a line in, its actions a line out.

An argument puts a bug in: limit, count, history or door.
"""

import sys

BUG = sys.argv[1] if len(sys.argv) > 1 else ""
RUNNING = ("filling", "tumbling", "rinsing", "spinning")


class Washer:
    def __init__(self) -> None:
        self.phase = "off"
        self.paused_in = ""
        self.rinses = 0
        self.quiet = False

    def go(self, phase: str, *actions: str) -> list[str]:
        """The door is locked just while the programme runs."""
        was, now = self.phase in RUNNING, phase in RUNNING
        self.phase = phase
        return [*["unlock_door"] * (was and not now), *actions, *["lock_door"] * (now and not was)]

    def handle(self, event: str) -> list[str]:
        match self.phase, event:
            case "off", "power":
                self.quiet = False
                return self.go("ready", "lamp_on")
            case "off", _:
                return []
            case _, "power":
                return self.go("off", "lamp_off")
            case _, "mute":
                self.quiet = not self.quiet
                return ["led_on" if self.quiet else "led_off"]
            case "ready", "start":
                if BUG != "count":
                    self.rinses = 0
                return self.go("filling")
            case "filling", "full":
                return self.go("tumbling", "heat")
            case "tumbling", "drained":
                return self.go("rinsing", "fill")
            case "rinsing", "drained" if self.rinses < (3 if BUG == "limit" else 2):
                self.rinses += 1
                return ["fill"]
            case "rinsing", "drained":
                return self.go("spinning", "spin")
            case "spinning", "after(90s)":
                actions = self.go("ready", "done")
                return ["done"] if BUG == "door" else actions
            case phase, "pause" if phase in RUNNING:
                self.paused_in = "filling" if BUG == "history" and phase == "tumbling" else phase
                return self.go("paused")
            case "paused", "start":
                return self.go(self.paused_in)
        return []


def main() -> None:
    washer = Washer()
    for line in sys.stdin:
        if line.strip() == "RESET":
            washer = Washer()
            print("ok", flush=True)
        else:
            print("; ".join(washer.handle(line.strip())) or "-", flush=True)


if __name__ == "__main__":
    main()
