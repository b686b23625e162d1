// The picture of a model, and a walk through it: a recorded run, or inputs that the reader chooses.

const frame = document.getElementById("picture");
const svg = frame.querySelector("svg");
const walk = document.getElementById("walk");

// The arrows of unmarked edges, by the title that Graphviz gives them.
const arrows = new Map();
for (const arrow of frame.querySelectorAll(".edge")) {
  if (arrow.classList.length === 1) arrows.set(arrow.querySelector("title").textContent, arrow);
}

function setUpPicture() {
  const tools = document.getElementById("tools");
  for (const [colour, text] of data.legend) {
    const swatch = element("i", {});
    swatch.style.background = colour;
    tools.append(element("span", { className: "legend" }, swatch, text));
  }
  if (!svg) return;
  const { width, height } = svg.viewBox.baseVal;
  const whole = Math.min(1.7, (frame.clientWidth - 24) / width, (frame.clientHeight - 24) / height);
  let scale = 1;
  const zoom = (to) => {
    scale = to;
    svg.setAttribute("width", width * scale);
    svg.setAttribute("height", height * scale);
    frame.querySelector(".node.now")?.scrollIntoView({ block: "nearest", inline: "center" });
  };
  tools.prepend(
    button("smaller", "−", () => zoom(scale / 1.4)),
    button("larger", "+", () => zoom(scale * 1.4)),
    button("whole", "Fit", () => zoom(whole)),
  );
  zoom(Math.max(whole, 0.8));
}

// Lights the arrow of a move and its target. Returns whether the target is in the picture.
function light(move) {
  for (const lit of frame.querySelectorAll(".now")) lit.classList.remove("now");
  const arrow = frame.querySelector(`.e${move.edge}`) ?? arrows.get(`s${move.from}->s${move.to}`);
  arrow?.classList.add("now");
  const node = document.getElementById(`s${move.to}`);
  if (!node) return false;
  node.classList.add("now");
  const [inner, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollBy(
    inner.x + inner.width / 2 - outer.x - outer.width / 2,
    inner.y + inner.height / 2 - outer.y - outer.height / 2,
  );
  return true;
}

function outside(shown) {
  return shown || !svg ? "" : " This state is outside the picture.";
}

function isWrong(step) {
  return step.model?.output !== step.observed;
}

function stateCell({ model, system }) {
  if (!system || system.name === model?.name) return model?.name ?? "";
  const said = model ? [element("del", {}, model.name), " "] : [];
  return element("span", {}, ...said, element("ins", {}, system.name));
}

function stepText(step) {
  const answer = `On ${step.input} the system answers ${step.observed}`;
  if (!step.model) return `${answer}; the model has no transition.`;
  if (isWrong(step)) return `${answer}; the model says ${step.model.output}.`;
  if (step.system && step.system.name !== step.model.name) {
    return `${answer}, but is then in ${step.system.name} and not in ${step.model.name}.`;
  }
  return `${answer}, as the model says.`;
}

function showRuns() {
  const body = element("tbody", {});
  const status = element("p", { id: "status", role: "status" });
  let run = null;
  let at = 0;

  function go(to) {
    at = Math.max(0, Math.min(run.steps.length, to));
    body.querySelector(".now")?.classList.remove("now");
    const step = run.steps[at - 1];
    const start = run.hidden > 0 ? (run.steps[0].system ?? run.steps[0].model)?.from : data.initial;
    const shown = light(step ? (step.system ?? step.model ?? {}) : { to: start });
    const before = run.hidden > 0 ? `After ${counted(run.hidden, "step")} that are not shown.` : "At the start.";
    status.textContent = (step ? stepText(step) : before) + outside(shown || (step && !step.model));
    body.children[at - 1]?.classList.add("now");
    body.children[at - 1]?.scrollIntoView({ block: "nearest" });
  }

  function choose(number) {
    run = data.runs[number];
    const rows = run.steps.map((step, index) => {
      const properties = { className: isWrong(step) ? "wrong" : "", onclick: () => go(index + 1) };
      const said = isWrong(step) ? [element("del", {}, step.model?.output ?? "undefined"), " "] : [];
      const output = element("span", {}, ...said, element(isWrong(step) ? "ins" : "span", {}, step.observed));
      return rowOf(properties, grouped(run.hidden + index + 1), step.input, output, stateCell(step));
    });
    body.replaceChildren(...rows);
    go(run.steps.findIndex(isWrong) + 1);
  }

  const options = data.runs.map(({ title }) => element("option", {}, title));
  const chooser = element("select", { id: "run", ariaLabel: "Run", onchange: () => choose(chooser.selectedIndex) }, ...options);
  const bar = element(
    "div",
    { className: "bar" },
    button("first", "Start", () => go(0)),
    button("back", "← Back", () => go(at - 1)),
    button("next", "Next →", () => go(at + 1)),
    options.length > 1 ? chooser : "",
  );
  walk.append(bar, status, element("div", { className: "scroll" }, tableOf(["", "input", "output", "state"], body)));
  document.addEventListener("keydown", ({ key, target }) => {
    if (target !== chooser && key === "ArrowRight") go(at + 1);
    if (target !== chooser && key === "ArrowLeft") go(at - 1);
  });
  choose(0);
}

function showTable({ states, inputs, outputs, moves }) {
  const body = element("tbody", {});
  const status = element("p", { id: "status", role: "status" });
  const taken = [];

  function show() {
    const last = taken.at(-1) ?? { to: data.initial };
    const after = taken.length > 0 ? `After ${taken.map(({ text }) => text).join(",  ")}` : "At the start";
    status.textContent = `${after}: in ${states[last.to]}.${outside(light(last))} Choose an input.`;
    const rows = inputs.map((input, index) => {
      const [to, output] = moves[last.to * inputs.length + index] ?? [];
      if (to === undefined) return rowOf({}, input, "not learned", "");
      const take = () => {
        taken.push({ from: last.to, to, text: `${input} / ${outputs[output]}` });
        show();
      };
      return rowOf({}, button(`input${index}`, input, take), outputs[output], states[to]);
    });
    body.replaceChildren(...rows);
  }

  const keep = (steps) => () => {
    taken.length = Math.max(0, steps());
    show();
  };
  const bar = element(
    "div",
    { className: "bar" },
    button("first", "Start", keep(() => 0)),
    button("back", "← Back", keep(() => taken.length - 1)),
  );
  walk.append(bar, status, element("div", { className: "scroll" }, tableOf(["input", "output", "leads to"], body)));
  show();
}

if (!data.table && data.runs.length === 0) walk.remove();
setUpPicture();
if (data.table) showTable(data.table);
if (data.runs.length > 0) showRuns();
