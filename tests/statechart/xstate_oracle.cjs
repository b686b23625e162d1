// Plays machines with the real XState. Each line of standard input is {machine, inputs}. For each input, it prints
// the actions that ran and the active innermost states. "e [g]" sends e while the guard g holds.
const { createActor, createMachine, raise } = require("xstate");

const leaves = (value) =>
  typeof value === "string"
    ? [value]
    : Object.entries(value).flatMap(([key, inner]) => (Object.keys(inner).length ? leaves(inner) : [key]));

for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
  let input = "";
  let actions = [];
  const { machine, inputs } = JSON.parse(line, (key, value) => {
    if (key === "guard") return () => input.includes(`[${value}]`);
    if (value?.type === "xstate.raise") return raise(value.event);
    return value?.type?.startsWith("do_") ? () => actions.push(value.type) : value;
  });
  const actor = createActor(createMachine(machine)).start();
  console.warn = () => {};
  for (input of inputs) {
    actions = [];
    actor.send({ type: input.split(" ")[0] });
    console.log(`${actions.join("; ") || "-"} @ ${leaves(actor.getSnapshot().value).sort()}`);
  }
}
