"""A vending machine, and the fixture that tests for pytest need."""

import pytest


class Vending:
    def reset(self) -> None:
        self.coins = 0

    def step(self, event: str) -> str:
        if event == "coin":
            if self.coins == 2:
                return "one coin"
            self.coins += 1
            return "beep"
        paid, self.coins = self.coins, 0
        return (("nothing", "tea", "coffee") if event == "push" else ("nothing", "one coin", "two coins"))[
            paid
        ]


@pytest.fixture
def system() -> Vending:
    return Vending()
