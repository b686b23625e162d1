import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from xml.etree import ElementTree

import misstep

MODEL = Path("examples/vending/model.dot")

PAGE = """```mermaid
stateDiagram-v2
[*] --> other
other --> other: x / y
```
```mermaid
stateDiagram-v2
[*] --> open
open --> open: put [n < MOST] / ok, n++
open --> open: put [n >= MOST] / full
```
"""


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

    def test_a_pickled_model_needs_no_file_and_keeps_its_lines(self):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "README.md"
            page.write_text(PAGE)
            stored = pickle.dumps(misstep.load(f"{page}:8", constants={"MOST": 2}))
        model = pickle.loads(stored)
        result = misstep.test(model, ["sed", "-u", "s/.*/ok/"])
        self.assertEqual((result.failure.inputs, result.json["changes"][0]["file"]), (["put"] * 3, str(page)))
        learned = misstep.learn(Vending(), ["coin", "push"]).model
        self.assertEqual(pickle.loads(pickle.dumps(learned)).to_dot(), learned.to_dot())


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
        self.assertNotIn("AGAIN", str(result))

    def test_a_model_with_guards_gets_the_commands_answer(self):
        model, program = "examples/lock/model.dot", "examples/lock/lock.sh"
        words = [os.environ["MISSTEP_PROGRAM"], "test", model, "--json", "--", program]
        command = json.loads(subprocess.run(words, capture_output=True).stdout)
        own = misstep.test(misstep.load(model), [program]).json
        for field in "verdict", "tests", "inputs", "failure", "changes", "optimal", "differences":
            self.assertEqual(own[field], command[field])
        self.assertEqual([change["line"] for change in own["changes"]], [11])

    def test_copies_and_adapters_are_systems(self):
        copies = [Vending(most=1), Vending(most=1), Vending(most=1)]
        self.assertEqual(misstep.test(MODEL, copies).changes, misstep.test(MODEL, Vending(most=1)).changes)
        with tempfile.TemporaryDirectory() as folder:
            adapter = Path(folder) / "box.toml"
            adapter.write_text(f"command = [{str(Path('examples/vending/vending.sh').absolute())!r}]")
            self.assertEqual(misstep.test(MODEL, adapter=adapter, jobs=2).changes[0].state, "paid")

    def test_messages_name_keywords_and_no_flags(self):
        with self.assertRaisesRegex(misstep.UsageError, "^`extra_states` is over"):
            misstep.test(MODEL, Vending(), extra_states=99999)
        with self.assertRaisesRegex(TypeError, "no option extra_state; the options are .*extra_states"):
            misstep.test(MODEL, Vending(), extra_state=2)

    def test_a_failed_assert_shows_the_run_and_the_cause_in_pytest(self):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "test_it.py"
            file.write_text(
                "import misstep\ndef test_it():\n"
                f"    assert misstep.test({str(MODEL)!r}, ['examples/vending/vending.sh'])\n"
            )
            words = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", file]
            shown = subprocess.run(words, capture_output=True, text=True).stdout
        self.assertIn("coin, coin, push gives 'tea', not 'coffee'. CAUSE model.dot:10 paid --coin-->", shown)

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


class OtherJobs(unittest.TestCase):
    def test_diff_lists_differences(self):
        inputs = ["coin", "push", "refund"]
        right, wrong = (misstep.learn(Vending(most), inputs).model for most in (2, 1))
        self.assertTrue(misstep.diff(MODEL, right))
        compared = misstep.diff(right, wrong)
        self.assertFalse(compared)
        self.assertIn(
            misstep.Difference("push", ["coffee", "tea"], ["coin", "coin", "push"]), compared.differences
        )

    def test_cover_and_suite_give_runs_of_the_model(self):
        covered = misstep.cover(MODEL, max_length=6)
        self.assertTrue(covered)
        for run in covered.runs + misstep.suite(MODEL, extra_states=0):
            system = Vending()
            system.reset()
            self.assertEqual([system.step(name) for name in run.inputs], run.outputs)
        self.assertGreaterEqual(sum(len(run.inputs) for run in covered.runs), 9)

    def test_suite_and_cover_write_what_the_command_writes(self):
        with tempfile.TemporaryDirectory() as folder:
            own, commands = Path(folder) / "own.c", Path(folder) / "commands.c"
            for job in (misstep.suite, misstep.cover):
                self.assertTrue(job(MODEL, output=own))
                subprocess.run(
                    [os.environ["MISSTEP_PROGRAM"], job.__name__, MODEL, "-o", commands],
                    check=True,
                    capture_output=True,
                )
                self.assertEqual(own.read_text(), commands.read_text())
        self.assertRaisesRegex(misstep.UsageError, "needs `output`", misstep.suite, MODEL, format="c")

    def test_suite_counts_and_verifies(self):
        self.assertEqual(misstep.suite(MODEL, count=True).json["tests"], len(misstep.suite(MODEL)))
        with tempfile.TemporaryDirectory() as folder:
            tests = Path(folder) / "tests.jsonl"
            misstep.suite(MODEL, output=tests)
            self.assertTrue(misstep.suite(MODEL, verify=tests))
            misstep.cover(MODEL, output=tests)
            self.assertFalse(misstep.suite(MODEL, verify=tests))

    def test_check_finds_a_run_that_breaks_a_property(self):
        never = misstep.ltl("G !coffee")
        result = misstep.check(never, Vending(), ["coin", "push"], match="outputs")
        self.assertEqual(result.failure["inputs"], ["coin", "coin", "push"])

    def test_discover_feeds_explain(self):
        found = misstep.discover([["open", *["read"] * (n % 4), "close"] for n in range(80)])
        self.assertEqual((found.cases, found.fitting), (80, 80))
        self.assertEqual(misstep.explain(found.model, ["open", "read"]).distance, 1)

    def test_the_rest_give_the_commands_json(self):
        self.assertEqual(misstep.info(MODEL).json["states"], 3)
        self.assertTrue(misstep.identify(MODEL, by="homing").json["exists"])
        self.assertEqual(len(misstep.repair(MODEL, "examples/vending/runs.jsonl").json["changes"]), 1)
        self.assertTrue(
            misstep.game("examples/link/model.dot", "examples/link/duplicating.dot").json["tester_wins"]
        )
        with tempfile.TemporaryDirectory() as folder:
            large, small = Path(folder) / "large.txt", Path(folder) / "small.txt"
            large.write_text("a\nbug\nc\n")
            misstep.reduce(large, ["cat", "{}"], grep="bug", output=small)
            self.assertEqual(small.read_text().strip(), "bug")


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

    def test_follow_reports_a_violation_while_the_pipe_is_open(self):
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        os.write(writing, b"case,event\na,open\nb,open\na,close\na,read\n")
        seen = []

        def report(violation):
            if not seen:
                os.close(writing)
            seen.append(violation)

        result = misstep.follow(misstep.regex("open read* close"), f"/dev/fd/{reading}", report, format="csv")
        self.assertEqual(
            seen,
            [
                misstep.Violation("a", 5, "unexpected", "read", [], True),
                misstep.Violation("b", 3, "unfinished", "open", ["read", "close"], False),
            ],
        )
        self.assertEqual((result.verdict, str(result)), ("fail", "2 violations in 2 of 2 cases (4 events)"))

    def test_follow_ends_when_its_report_raises(self):
        def report(violation):
            raise LookupError(violation.event)

        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder) / "log.csv"
            log.write_text("case,event\na,open\na,open\n")
            self.assertRaisesRegex(LookupError, "open", misstep.follow, misstep.regex("open"), log, report)

    def test_what_is_no_log_is_refused(self):
        self.assertRaises(misstep.UsageError, misstep.explain, misstep.regex("a*"), [])
        self.assertRaises(TypeError, misstep.explain, misstep.regex("a*"), "aaa")
        self.assertRaises(TypeError, misstep.explain, misstep.regex("a*"), [["a"], "a"])
