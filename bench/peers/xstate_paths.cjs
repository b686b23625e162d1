// Reads a chart of bench/charts.py as JSON, and prints the events of the paths that XState's graph package would test.
const { assign, createMachine } = require("xstate");
const { createTestModel } = require("xstate/graph");

const chart = JSON.parse(require("fs").readFileSync(0, "utf8"));
const nodes = {};
for (const [name, parent] of Object.entries(chart.parents)) {
  nodes[name] ??= { id: name, on: {} };
  if (parent === null) continue;
  nodes[parent] ??= { id: parent, on: {} };
  nodes[parent].initial ??= name;
  (nodes[parent].states ??= {})[name] = nodes[name];
}
for (const arrow of chart.arrows) {
  const transition = { target: "#" + arrow.target, reenter: true };
  if (arrow.guard) transition.guard = ({ context }) => context.n < chart.limit === (arrow.guard === "<");
  if (arrow.update) transition.actions = assign({ n: ({ context }) => (arrow.update === "n++" ? context.n + 1 : 0) });
  (nodes[arrow.source].on[arrow.event] ??= []).push(transition);
}
const top = Object.keys(nodes).filter((name) => !chart.parents[name]);
const machine = createMachine({
  context: { n: 0 },
  initial: chart.parents.s0 ?? "s0",
  states: Object.fromEntries(top.map((name) => [name, nodes[name]])),
});
const paths = createTestModel(machine).getShortestPaths();
console.log(JSON.stringify(paths.map((path) => path.steps.slice(1).map((step) => step.event.type))));
