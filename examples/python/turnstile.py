"""Learns a model of one version of a class, and holds the next version to it."""

import misstep


class Turnstile:
    def reset(self) -> None:
        self.paid = False

    def step(self, name: str) -> str:
        was_paid, self.paid = self.paid, name == "coin"
        if name == "coin":
            return "returned" if was_paid else "thanks"
        return "turns" if was_paid else "locked"


class NewTurnstile(Turnstile):
    def step(self, name: str) -> str:
        answer = super().step(name)
        self.paid = answer == "thanks"  # The bug: a second coin locks it.
        return answer


learned = misstep.learn(Turnstile(), ["coin", "push"])
print(learned)
print(misstep.test(learned.model, NewTurnstile()))
print(misstep.explain(learned.model, ["thanks", "turns", "turns"], match="outputs"))
