import os
import signal
import tempfile
import threading
import unittest
from pathlib import Path
from xml.etree import ElementTree

import misstep

MODEL = Path("examples/vending/model.dot")


class Vending:
    def __init__(self, most=2):
        self.most = most

    def reset(self):
        self.credit = 0

    def step(self, name):
        credit = self.credit
        if name == "coin":
            self.credit = min(credit + 1, self.most)
            return "one coin" if credit == 2 else "beep"
        self.credit = 0
        return (
            ["nothing", "tea", "coffee"][credit]
            if name == "push"
            else ["nothing", "one coin", "two coins"][credit]
        )


class Raising(Vending):
    def __init__(self, error):
        super().__init__()
        self.error = error
        self.steps = 0

    def step(self, name):
        self.steps += 1
        if self.steps == 5:
            raise self.error
        return super().step(name)


class Models(unittest.TestCase):
    def test_a_model_is_read_written_and_drawn(self):
        model = misstep.load(MODEL)
        self.assertEqual((model.initial, model.inputs), ("idle", ["coin", "push", "refund"]))
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder) / "copy.dot")
            self.assertEqual(misstep.load(Path(folder) / "copy.dot").to_dot(), model.to_dot())
        self.assertIn("paid_twice", list(ElementTree.fromstring(model._repr_svg_()).itertext()))

    def test_a_bad_model_names_its_line(self):
        with self.assertRaisesRegex(ValueError, "^<text>:2: "):
            misstep.loads("digraph {\n a -> ] }")

    def test_an_assumed_start_is_a_warning(self):
        with self.assertWarnsRegex(UserWarning, "initial"):
            misstep.loads('digraph { a -> b [label="x / y"] }')


class Testing(unittest.TestCase):
    def test_a_right_object_passes(self):
        result = misstep.test(misstep.load(MODEL), Vending())
        self.assertTrue(result)
        self.assertIn("up to 4 states", result.claim)

    def test_a_wrong_object_is_told_its_transition(self):
        result = misstep.test(misstep.load(MODEL), Vending(most=1))
        self.assertFalse(result)
        self.assertEqual(result.changes, [misstep.Change("paid", "coin", "beep", "paid")])
        self.assertEqual(len(result.failure.inputs), 3)
        self.assertIn("CAUSE", str(result))

    def test_a_time_limit_is_no_pass(self):
        result = misstep.test(misstep.load(MODEL), Vending(), extra_states=25, time_limit=0.2)
        self.assertEqual((bool(result), result.verdict), (False, "inconclusive"))

    def test_the_objects_own_exception_passes_through(self):
        for error in KeyError("mine"), KeyboardInterrupt():
            for call in (
                lambda system: misstep.test(misstep.load(MODEL), system),
                lambda system: misstep.learn(system, ["coin", "push"]),
            ):
                with self.assertRaises(type(error)) as caught:
                    call(Raising(error))
                self.assertIs(caught.exception, error)

    def test_an_async_system_is_refused(self):
        class Async(Vending):
            async def step(self, name):
                return name

        with self.assertRaisesRegex(TypeError, "async"):
            misstep.learn(Async(), ["coin"])

    def test_ctrl_c_stops_native_work_and_leaves_the_module_usable(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            while True:
                misstep.explain(misstep.regex("(a b c)*"), ["a", "b"] * 3000, top=1000)
        self.assertTrue(misstep.test(misstep.load(MODEL), Vending()))


class Learning(unittest.TestCase):
    def test_a_learned_model_tells_two_objects_apart(self):
        learned = misstep.learn(Vending(), ["coin", "push", "refund"], max_states=5)
        self.assertEqual((len(learned.model.states), learned.exact_up_to), (3, 5))
        self.assertTrue(misstep.test(learned.model, Vending()))
        self.assertEqual(misstep.test(learned.model, Vending(most=1)).verdict, "fail")

    def test_a_flaky_object_gives_no_model(self):
        class Flaky(Raising):
            def step(self, name):
                self.steps += 1
                return self.steps

        with self.assertRaises(misstep.NoVerdict):
            misstep.learn(Flaky(None), ["a", "b"])


class Explaining(unittest.TestCase):
    def test_each_kind_of_specification(self):
        result = misstep.explain(
            misstep.ltl("G (open -> F close)"), [["open", "close"], ["open"]], ops=["insert"]
        )
        self.assertEqual((result.distance, result.optimal, bool(result)), (1, True, False))
        self.assertEqual(result.cases[1].explanations[0].edits, [misstep.Edit("insert", 1, "close")])
        self.assertEqual(misstep.explain(misstep.regex("a b"), ["a"], cost={"insert": 7}).distance, 7)
        self.assertTrue(misstep.explain(misstep.load(MODEL), ("beep", "tea"), match="outputs"))
        self.assertEqual(misstep.explain(MODEL, ["tea"], match="outputs").distance, 1)

    def test_what_is_no_log_is_refused(self):
        self.assertRaises(misstep.UsageError, misstep.explain, misstep.regex("a*"), [])
        self.assertRaises(TypeError, misstep.explain, misstep.regex("a*"), "aaa")
        self.assertRaises(TypeError, misstep.explain, misstep.regex("a*"), [["a"], "a"])
