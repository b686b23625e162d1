// The page of one or more machines: what was found, a picture, the steps of a run, and a state's transitions.

const MOST_FOUND = 12;
const READABLE_SCALE = 0.85; // a whole picture that fits at this scale leads the page
const PICTURES = { run: "Run", state: "State", whole: "Whole" };

const byId = (id) => document.getElementById(id);
const frame = byId("picture");

function canShow(picture) {
  if (picture === "run") return view.run !== null;
  return picture === "state" ? sides.length > 0 : Boolean(wholeOf(view.side));
}

// The whole machine if it can be read at a glance, and otherwise something small.
function firstPicture() {
  const nested = sides[view.side]?.nodes.some(({ parent }) => parent !== null);
  const shows = view.run === null || lanesOn(view.side).length > 0;
  if (shows && canShow("whole") && fittingScale(frame) >= (nested ? READABLE_SCALE / 2 : READABLE_SCALE)) return "whole";
  return view.run === null ? "state" : "run";
}

// The state that the step in hand starts from.
function nodeOfStep() {
  const side = sides[view.side];
  if (!side) return null;
  const places = lanesOn(view.side).map((lane) => data.runs[view.run]?.lanes[lane].places[Math.max(view.step - 1, 0)]);
  const active = places.findLast(Boolean)?.[1] ?? [];
  const sources = arrowsInHand().map((arrow) => side.arrows[arrow].from);
  return active.find((node) => sources.includes(node)) ?? active[0] ?? side.start;
}

function goToStep(step) {
  view.step = Math.max(0, Math.min(data.runs[view.run].inputs.length, step));
  view.node = nodeOfStep();
  update();
}

function goToRun(run) {
  view.run = run;
  if (view.picture === "state" && view.node !== nodeOfStep()) view.picture = firstPicture();
  goToStep((data.runs[run].wrong[0] ?? -1) + 1);
}

function goToState(side, node, walk = []) {
  if (side !== view.side) view.scale = null;
  Object.assign(view, { side, node, walk });
  if (view.picture === "run" || !canShow(view.picture)) view.picture = "state";
  update({ atState: true });
}

function goToSide(side) {
  Object.assign(view, { side, scale: null, walk: [] });
  if (!canShow(view.picture)) view.picture = firstPicture();
  view.node = nodeOfStep();
  update();
}

function move(steps) {
  if (view.run !== null) return goToStep(view.step + steps);
  if (steps > 0 || view.walk.length === 0) return;
  const side = sides[view.side];
  const kept = Math.max(0, view.walk.length + steps);
  goToState(view.side, side.arrows[view.walk[kept]].from, view.walk.slice(0, kept));
}

// `text` with the part in which it differs from `rivals` stressed.
function stressed(text, rivals) {
  const [start, end] = differingPart(text, rivals) ?? [0, 0];
  if (end <= start || end - start === text.length) return [text];
  return [text.slice(0, start), element("mark", {}, text.slice(start, end)), text.slice(end)];
}

function stepText(run, step) {
  const answers = run.lanes.map((lane) => answerOf(lane, step));
  const number = `Step ${grouped(run.hidden + step + 1)}. `;
  const input = cut(run.inputs[step], []);
  if (run.wrong.includes(step)) {
    const said = partiesOf(run, step).map((party) => {
      const [lane] = party;
      if (run.lanes[lane].outputs[step] === null) return `${namesOf(party)} ${party.length > 1 ? "have" : "has"} no transition`;
      return `${namesOf(party)} ${party.length > 1 ? "answer" : data.lanes[lane].says} ${cut(answers[lane], answers)}`;
    });
    return `${number}On ${input}, ${said.join("; ")}.`;
  }
  const text = answers.at(-1) === "" ? `${number}${input}` : `${number}On ${input} the answer is ${cut(answers.at(-1), [])}`;
  const [said, done] = lanesOn(view.side).map((lane) => run.lanes[lane].places[step + 1]?.[0]);
  if (said === undefined || done === undefined || said === done) return `${text}.`;
  return `${text}, but ${data.lanes.at(-1).name} is then in ${done} and not in ${said}.`;
}

function statusText() {
  const run = data.runs[view.run];
  if (run && view.step > 0) return stepText(run, view.step - 1);
  if (run) return run.hidden > 0 ? `After ${counted(run.hidden, "step")} that are not shown.` : `${run.title}: at the start.`;
  const { nodes, arrows } = sides[view.side];
  const walked = view.walk.map((number) => labelsOf([arrows[number]], [])[0]);
  const before = walked.length > 0 ? `After ${walked.length > 8 ? "… " : ""}${walked.slice(-8).join(",  ")}: in` : "In";
  return `${before} ${nodes[view.node].name}. Choose a state or a transition.`;
}

// One text, or if they disagree each of them: first the model's, struck out.
function laneCell(texts) {
  const distinct = [...new Set(texts)];
  if (distinct.length < 2) return distinct[0] ?? "";
  const part = (text, at) => element("div", {}, element(at === 0 ? "del" : "ins", {}, ...stressed(text, distinct)));
  return element("div", {}, ...distinct.map(part));
}

function stepRow(run, step) {
  const wrong = run.wrong.includes(step);
  const places = lanesOn(view.side).flatMap((lane) => run.lanes[lane].places[step + 1]?.[0] ?? []);
  const cells = [laneCell(run.lanes.map((lane) => answerOf(lane, step))), laneCell(places)];
  const input = button({ id: `step${step + 1}`, className: "plain" }, run.inputs[step], null);
  return rowOf({ className: wrong ? "wrong" : "", onclick: () => goToStep(step + 1) }, grouped(run.hidden + step + 1), input, ...cells);
}

let stepsShown = "";
function showSteps() {
  const run = data.runs[view.run];
  const holder = byId("steps");
  holder.hidden = !run;
  if (!run) return;
  if (stepsShown !== `${view.run} ${view.side}`) {
    const body = element("tbody", {}, ...run.inputs.map((_, step) => stepRow(run, step)));
    holder.replaceChildren(tableOf(["", "input", "output", lanesOn(view.side).length > 0 ? "state" : ""], body));
    stepsShown = `${view.run} ${view.side}`;
  }
  holder.querySelector(".now")?.classList.remove("now");
  holder.querySelector("tbody").children[view.step - 1]?.classList.add("now");
}

function transitionRow(side, arrow, className) {
  const to = arrow.to[0] ?? view.node;
  const take = () => goToState(view.side, to, view.run === null ? [...view.walk, arrow.number] : []);
  const outer = arrow.from === view.node ? "" : element("small", {}, ` of ${side.nodes[arrow.from].name}`);
  const trigger = button({ id: `input-${arrow.trigger}`, className: "plain" }, arrow.trigger || "(no event)", take);
  const output = [arrow.output, arrow.effect && `{${arrow.effect}}`].join(" ").trim();
  const target = to === view.node ? "stays" : arrow.to.map((node) => side.nodes[node].name).join(", ");
  return rowOf({ className }, element("span", {}, trigger, outer), output, target, element("span", { title: arrow.file }, arrow.line || ""));
}

function showTransitions() {
  const side = sides[view.side];
  byId("state").hidden = byId("transitions").hidden = !side;
  if (!side) return;
  const classOf = arrowClasses();
  const rows = arrowsFrom(side, view.node).map((arrow) => transitionRow(side, arrow, classOf(arrow) || (arrow.fold ? "folded" : "")));
  const headings = ["input", "output", "leads to", side.arrows.some(({ line }) => line > 0) ? "line" : ""];
  byId("state-name").textContent = `From ${side.nodes[view.node].name}${sides.length > 1 ? `, in ${side.name}` : ""}`;
  byId("transitions").replaceChildren(rows.length > 0 ? tableOf(headings, element("tbody", {}, ...rows)) : "No transition leaves it.");
}

// Scrolls to as much of the step in hand as fits, or else to the chosen state.
function revealInPicture(atState) {
  const boxes = (selector) => [...frame.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const labels = boxes("text.now, .rail .edge.now text");
  const [now, chosen] = [boxes(".node.now"), boxes(".chosen")];
  const choices = atState ? [chosen] : [[...labels, ...now, ...chosen], [...labels, ...now], labels, labels.slice(-1), now, chosen];
  const unions = choices.filter((each) => each.length > 0).map((each) => {
    const [x, y] = [Math.min(...each.map((box) => box.left)), Math.min(...each.map((box) => box.top))];
    return new DOMRect(x, y, Math.max(...each.map((box) => box.right)) - x, Math.max(...each.map((box) => box.bottom)) - y);
  });
  const box = unions.find(({ width, height }) => width < frame.clientWidth - 8 && height < frame.clientHeight - 8) ?? unions.at(-1);
  if (box) reveal(frame, box);
}

function showPicture(atState) {
  const width = frame.clientWidth - 34;
  const svg = view.picture === "whole" ? drawWhole(frame) : view.picture === "run" ? drawRun(width) : drawState(width);
  if (!svg.isConnected) frame.replaceChildren(svg);
  const present = data.legend.filter(([name]) => svg.querySelector(`.${name}`));
  byId("legend").replaceChildren(...present.map(([className, text]) => element("span", { className }, text)));
  revealInPicture(atState);
}

function showControls() {
  for (const picture of Object.keys(PICTURES)) Object.assign(byId(`show-${picture}`), { hidden: !canShow(picture), ariaPressed: picture === view.picture });
  for (const id of ["smaller", "larger", "whole"]) byId(id).hidden = view.picture !== "whole";
  const run = data.runs[view.run];
  byId("first").ariaDisabled = byId("back").ariaDisabled = run ? view.step === 0 : view.walk.length === 0;
  Object.assign(byId("next"), { hidden: !run, ariaDisabled: view.step === run?.inputs.length });
  Object.assign(byId("side"), { hidden: sides.length < 2, value: view.side });
  for (const link of byId("entries").querySelectorAll("[data-run]")) link.ariaPressed = Number(link.dataset.run) === view.run;
  byId("status").textContent = statusText();
}

function show({ atState = false } = {}) {
  keepingFocus(() => {
    showControls();
    showSteps();
    showTransitions();
    showPicture(atState);
  }, frame.contains(document.activeElement) ? "picture" : "transitions");
  for (const holder of [byId("steps"), byId("transitions")]) {
    const row = holder.querySelector(".now");
    if (row) reveal(holder, row.getBoundingClientRect());
  }
}

function update(how) {
  show(how);
  address.write({
    run: view.run === null ? null : view.run + 1,
    step: view.run === null ? null : view.step,
    model: sides.length > 1 ? view.side + 1 : null,
    view: view.picture,
    state: sides[view.side]?.nodes[view.node].name ?? null,
    walk: view.walk.join("."),
  });
}

// Whatever the address lacks or gets wrong is as on a fresh page.
function restore(given) {
  view.side = sides[given.model - 1] ? given.model - 1 : 0;
  view.run = data.runs[given.run - 1] ? given.run - 1 : data.runs.length > 0 ? data.firstRun : null;
  const [run, side] = [data.runs[view.run], sides[view.side]];
  view.step = run && /^\d+$/.test(given.step) && given.step <= run.inputs.length ? Number(given.step) : (run?.wrong[0] ?? -1) + 1;
  view.walk = (given.walk?.split(".") ?? []).map(Number).filter((arrow) => side?.arrows[arrow]);
  const named = side?.nodes.findIndex(({ name }) => name === given.state) ?? -1;
  view.node = named >= 0 ? named : nodeOfStep();
  view.picture = Object.hasOwn(PICTURES, given.view) && canShow(given.view) ? given.view : firstPicture();
  for (const { pager: { show: list }, items } of entryLists) list(items, items.findIndex(({ links }) => links.some((link) => link.run === view.run)));
  show({ atState: named >= 0 && named !== nodeOfStep() });
  const chosen = byId("entries").querySelector("[aria-pressed=true]");
  if (chosen && view.run > 0) reveal(byId("entries"), chosen.getBoundingClientRect());
}

function findStates(text) {
  const { nodes } = sides[view.side];
  const rank = (node) => (folded(nodes[node].name) === text ? 0 : folded(nodes[node].name).startsWith(text) ? 1 : 2);
  const found = [...nodes.keys()].filter((node) => text !== "" && nodes[node].isState && folded(nodes[node].name).includes(text));
  return found.sort((a, b) => rank(a) - rank(b));
}

function setUpSearch() {
  const found = element("div", { id: "found", className: "names", role: "status" });
  const choose = (node) => {
    goToState(view.side, node);
    found.replaceChildren();
    focusOn(box);
  };
  const box = searchBox("state-filter", "Find a state", () => {
    const nodes = findStates(folded(box.value));
    const rest = nodes.length > MOST_FOUND ? `and ${grouped(nodes.length - MOST_FOUND)} more` : "";
    const links = nodes.slice(0, MOST_FOUND).map((node) => button({}, sides[view.side].nodes[node].name, () => choose(node)));
    found.replaceChildren(...links, nodes.length === 0 && folded(box.value) !== "" ? "No state has that name." : rest);
  });
  box.onkeydown = ({ key }) => key === "Enter" && found.querySelector("button")?.click();
  byId("state").append(box, found, element("h2", { id: "state-name" }));
}

function setUpControls() {
  const zoom = (id, text, ariaLabel, scale) =>
    button({ id, ariaLabel }, text, () => {
      view.scale = scale(view.scale ?? Math.max(1, fittingScale(frame)));
      show();
    });
  const choose = (picture) => () => {
    view.picture = picture;
    update({ atState: view.node !== nodeOfStep() });
  };
  const options = sides.map(({ name }, value) => element("option", { value }, name));
  byId("tools").append(
    button({ id: "first" }, "Start", () => move(-Infinity)),
    button({ id: "back" }, "← Back", () => move(-1)),
    button({ id: "next" }, "Next →", () => move(1)),
    element("span", { className: "spacer" }),
    ...Object.entries(PICTURES).map(([picture, text]) => button({ id: `show-${picture}` }, text, choose(picture))),
    zoom("smaller", "−", "Zoom out", (scale) => scale / 1.4),
    zoom("larger", "+", "Zoom in", (scale) => scale * 1.4),
    zoom("whole", "Fit", "Fit the picture", () => fittingScale(frame)),
    element("select", { id: "side", ariaLabel: "Model", onchange: ({ target }) => goToSide(Number(target.value)) }, ...options),
  );
  document.addEventListener("keydown", (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!steps || event.altKey || event.metaKey || event.target.matches?.("input, select")) return;
    event.preventDefault();
    move(steps);
  });
  // A phone changes its height whenever it scrolls.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) show();
    width = innerWidth;
  });
}

function drawEntry({ links, lines }) {
  const drawLink = ({ text, run, side, node }) => {
    if (run === undefined && node === undefined) return element("span", {}, text);
    const link = button({ className: "plain" }, text, () => {
      if (run === undefined) goToState(side, node);
      else goToRun(run);
      turnTo(byId("figure"));
    });
    if (run !== undefined) link.dataset.run = run;
    return link;
  };
  const answers = lines.filter(([who]) => who !== "").map(([, text]) => text);
  const drawLines = (alike) => {
    const [who, text] = [alike.map(([name]) => name).join(", "), alike[0][1]];
    return who === "" ? [element("dt", {}, text)] : [element("dt", {}, who), element("dd", {}, ...stressed(text, answers))];
  };
  return element("article", {}, element("div", { className: "names" }, ...links.map(drawLink)), element("dl", {}, ...groupsOf(lines, ([, text]) => text).flatMap(drawLines)));
}

const entryLists = data.lists.map(({ heading, items }, number) => {
  const holder = element("div", {});
  const own = pager(`more-entries${number}`, holder, drawEntry, 100);
  byId("entries").append(element("h2", {}, heading), holder, own.more);
  return { pager: own, items };
});
byId("entries").hidden = data.lists.length === 0;

if (sides.length > 0 || data.runs.length > 0) {
  setUpControls();
  setUpSearch();
  address.follow(restore);
} else {
  byId("figure").hidden = byId("details").hidden = true;
  for (const { pager: own, items } of entryLists) own.show(items);
}
