// The three pictures of a machine: a run, one state with its neighbours, and the whole as Graphviz drew it.
// They show `view`, and call back `goToStep` and `goToState` of machine.js.

const LONGEST_TEXT = 70;
const STEPS_AROUND = 40;
const MOST_WAYS_IN = 3;
const MOST_WAYS_OUT = 12;
const MOST_LABELS = 3;
const MARKS = ["", "covered", "", "unsure", "wrong", "instead"]; // as `Mark` in drawing.hpp
const [IDLE_LOOP, TO_ERROR] = [1, 2]; // as `Fold` in folding.hpp

const sides = data.sides.map((side) => {
  const nodes = side.nodes.map((node) => ({ ...node, leaving: [], entering: [] }));
  const arrows = side.arrows.map(([from, to, trigger, output, effect, file, line, fold, mark], number) => {
    const texts = { trigger: side.texts[trigger], output: side.texts[output], effect: side.texts[effect], file: side.texts[file] };
    const arrow = { number, from, to, ...texts, line, fold, mark: MARKS[mark] };
    nodes[from].leaving.push(arrow);
    for (const target of to) if (target !== from) nodes[target].entering.push(arrow);
    return arrow;
  });
  return { ...side, nodes, arrows };
});

// `step` counts the steps of `run` that are done; `node` is the state whose transitions are shown.
const view = { run: null, step: 0, side: 0, picture: "state", node: null, walk: [], scale: null };

// Where `text` begins and ends to differ from any of `rivals`; null if it equals them all.
function differingPart(text, rivals) {
  let part = null;
  for (const rival of rivals.filter((each) => each !== text)) {
    const most = Math.min(text.length, rival.length);
    let [start, end] = [0, 0];
    while (start < most && text[start] === rival[start]) ++start;
    while (end < most - start && text.at(-1 - end) === rival.at(-1 - end)) ++end;
    part = [Math.min(part?.[0] ?? start, start), Math.max(part?.[1] ?? 0, text.length - end)];
  }
  // Whole words read better, and no character is split.
  const inWord = (at) => at > 0 && at < text.length && /^(?:[\p{L}\p{N}]{2}|.)$/u.test(text.slice(at - 1, at + 1));
  for (let room = 20; part && room > 0 && inWord(part[0]); --room) --part[0];
  for (let room = 20; part && room > 0 && inWord(part[1]); --room) ++part[1];
  return part;
}

// Cuts a long text where it agrees with its rivals.
function cut(text, rivals) {
  if (text.length <= LONGEST_TEXT) return text;
  const [start, end] = differingPart(text, rivals) ?? [0, 0];
  const last = Math.min(text.length, Math.max(end + 10, LONGEST_TEXT));
  const first = Math.max(0, Math.min(start - 10, last - LONGEST_TEXT));
  const kept = Math.min(last, first + 5 * LONGEST_TEXT);
  return (first > 0 ? "…" : "") + text.slice(first, kept) + (kept < text.length ? "…" : "");
}

function answerOf(lane, step) {
  return lane.outputs[step] ?? "(no transition)";
}

// The lanes, in groups that give the same answer to a step.
function partiesOf(run, step) {
  return groupsOf(run.lanes.keys(), (lane) => run.lanes[lane].outputs[step]);
}

function namesOf(lanes) {
  return new Intl.ListFormat("en-GB").format(lanes.map((lane) => data.lanes[lane].name));
}

function lanesOn(side) {
  return [...data.lanes.keys()].filter((lane) => data.lanes[lane].side === side);
}

// The lane that the pictures of the chosen side follow: the system's, if it is known there.
function leadingLane() {
  return lanesOn(view.side).at(-1) ?? data.lanes.length - 1;
}

// How the leading lane's arrows of a step are coloured. A model says nothing of where the system is after
// a wrong answer.
function stepClass(run, step) {
  const alone = lanesOn(view.side).length < 2;
  if (alone && run.wrong.includes(step)) return partiesOf(run, step)[0].includes(leadingLane()) ? "wrong" : "instead";
  if (alone && leadingLane() === 0 && step > run.wrong[0]) return "";
  const arrows = run.lanes[leadingLane()].arrows[step] ?? [];
  return arrows.some((arrow) => sides[view.side].arrows[arrow].mark === "instead") ? "instead" : "taken";
}

// A function from an arrow of the chosen side to its classes.
function arrowClasses() {
  const run = data.runs[view.run];
  const steps = run && lanesOn(view.side).length > 0 ? run.lanes[leadingLane()].arrows : [];
  const ofRun = new Map();
  steps.forEach((arrows, step) => {
    const own = stepClass(run, step);
    for (const arrow of arrows) if (run.wrong.includes(step) || !ofRun.get(arrow)) ofRun.set(arrow, own);
  });
  const now = arrowsInHand();
  const untaken = run?.wrong.includes(view.step - 1) && !steps[view.step - 1]?.length;
  return ({ number, mark }) => {
    if (untaken && now.includes(number)) return "wrong now";
    const changed = mark === "wrong" || mark === "instead";
    const colour = changed || (ofRun.get(number) === "instead" && lanesOn(view.side).length > 1) ? mark : ofRun.get(number) || mark;
    return now.includes(number) ? `${colour} now` : colour;
  };
}

// If the system has no arrow for the step in hand, the model's stands for it.
function arrowsInHand() {
  if (view.run === null) return view.walk.slice(-1);
  const taken = lanesOn(view.side).map((lane) => data.runs[view.run].lanes[lane].arrows[view.step - 1] ?? []);
  return taken.findLast((arrows) => arrows.length > 0) ?? [];
}

function stopAt(side, nodes, name, className = "") {
  const { parent } = sides[side].nodes[nodes[0]];
  const within = nodes.length === 1 && parent !== null ? sides[side].nodes[parent].name : "";
  return { name: cut(name, []), within, className, choose: () => goToState(side, nodes[0]) };
}

function drawRun(width) {
  const run = data.runs[view.run];
  const leading = leadingLane();
  const rail = new Rail(Math.min(width, 600));
  const stop = (lane, step) => {
    const [name, nodes] = run.lanes[lane].places[step] ?? [];
    return nodes?.length > 0 ? stopAt(data.lanes[lane].side, nodes, name, lane === leading && step === view.step ? "now" : "") : null;
  };
  const [first, last] = [Math.max(0, view.step - STEPS_AROUND), Math.min(run.inputs.length, view.step + STEPS_AROUND)];
  if (run.hidden + first > 0) rail.remark(`after ${counted(run.hidden + first, "step")}`);
  rail.stop(stop(leading, first));
  for (let step = first; step < last; ++step) {
    const answers = run.lanes.map((lane) => answerOf(lane, step));
    const place = (lane) => run.lanes[lane].places[step]?.[0];
    const arrows = (lane) => `${run.lanes[lane].arrows[step]}`;
    const alike = lanesOn(view.side).filter((lane) => place(lane) === place(leading));
    const parties = run.wrong.includes(step) ? partiesOf(run, step) : groupsOf(alike, arrows);
    const others = parties.filter((party) => !party.includes(leading)).map(([lane]) => lane);
    const track = (lane, className) => {
      const party = parties.find((each) => each.includes(lane));
      const elsewhere = data.lanes[lane].side === view.side && place(lane) && place(lane) !== place(leading);
      const who = others.length > 0 ? [`${namesOf(party)}${elsewhere ? `, in ${cut(place(lane), [])}` : ""}:`] : [];
      const label = cut(run.inputs[step], []) + (answers[lane] === "" ? "" : ` / ${cut(answers[lane], answers)}`);
      return { labels: [...who, label], className: step === view.step - 1 ? `${className} now` : className, choose: () => goToStep(step + 1) };
    };
    if (run.loop === run.hidden + step) rail.remark("From here on, it repeats again and again:", "wrong");
    for (const lane of others) rail.outward(track(lane, lane === 0 ? "wrong" : "instead"), stop(lane, step + 1));
    rail.onward(track(leading, stepClass(run, step)));
    rail.stop(stop(leading, step + 1));
  }
  if (last < run.inputs.length) rail.remark(`and ${counted(run.inputs.length - last, "more step")}`);
  return rail.done();
}

// The arrows that leave a node, and then those of the states around it.
function arrowsFrom(side, node) {
  const { leaving, parent } = side.nodes[node];
  return parent === null ? leaving : leaving.concat(arrowsFrom(side, parent));
}

// An output's rivals are the other answers to its input, and those from which a plain cut would not tell it.
function labelsOf(arrows, around) {
  const groups = groupsOf(arrows, ({ output, effect }) => `${output}\n${effect}`);
  const labels = groups.slice(0, groups.length > MOST_LABELS ? MOST_LABELS - 1 : MOST_LABELS).map((group) => {
    const { output, effect, trigger } = group[0];
    const rivals = around.filter((other) => other.trigger === trigger || other.output.startsWith(output.slice(0, LONGEST_TEXT)));
    const triggers = group.slice(0, group.length > 4 ? 3 : 4).map((arrow) => cut(arrow.trigger, []));
    const more = group.length > 4 ? ` and ${group.length - 3} more` : "";
    const answer = output === "" ? "" : ` / ${cut(output, rivals.map((other) => other.output))}`;
    return `${groups.length > 1 ? "• " : ""}${triggers.join(", ")}${more}${answer}${effect === "" ? "" : ` {${cut(effect, [])}}`}`;
  });
  const rest = groups.slice(labels.length).flat().length;
  return rest > 0 ? [...labels, `and ${rest} more`] : labels;
}

function drawState(width) {
  const side = sides[view.side];
  const classOf = arrowClasses();
  const rail = new Rail(width);
  const stop = (node, className) => stopAt(view.side, [node], side.nodes[node].title || side.nodes[node].name, className);
  const weight = ([arrow]) => ["covered", "taken", "unsure", "instead", "wrong", "now"].findLastIndex((each) => classOf(arrow).includes(each));
  const rows = (arrows, end) => groupsOf(arrows, (arrow) => `${end(arrow)} ${classOf(arrow)}`).sort((a, b) => weight(b) - weight(a));
  const track = (arrows, around) => ({ labels: labelsOf(arrows, around), className: classOf(arrows[0]) });

  const { entering } = side.nodes[view.node];
  const waysIn = rows(entering, ({ from }) => from);
  const moreIn = waysIn.slice(MOST_WAYS_IN).flat().length;
  if (moreIn > 0) rail.remark(`${counted(moreIn, "more arrow")} into it`);
  for (const arrows of waysIn.slice(0, MOST_WAYS_IN).reverse()) rail.inward(track(arrows, arrows), stop(arrows[0].from));
  if (waysIn.length > 0) rail.skip(18);
  rail.stop(stop(view.node, "chosen"));

  const leaving = arrowsFrom(side, view.node);
  const isFolded = (arrow) => arrow.fold > 0 && ["", "covered"].includes(classOf(arrow));
  const target = ({ to }) => to[0] ?? view.node;
  const waysOut = rows(leaving.filter((arrow) => !isFolded(arrow)), target);
  for (const arrows of waysOut.slice(0, MOST_WAYS_OUT)) {
    const to = target(arrows[0]);
    rail.outward(track(arrows, leaving), to === view.node ? { name: "↺ stays" } : stop(to));
  }
  for (const arrows of groupsOf(leaving.filter((arrow) => isFolded(arrow) && arrow.fold === TO_ERROR), target)) {
    rail.outward({ labels: [counted(arrows.length, "arrow")], className: "folded" }, stop(target(arrows[0]), "folded"));
  }
  const idle = leaving.filter((arrow) => isFolded(arrow) && arrow.fold === IDLE_LOOP).length;
  const moreOut = waysOut.slice(MOST_WAYS_OUT).flat().length;
  const rest = [idle > 0 && counted(idle, "idle loop"), moreOut > 0 && counted(moreOut, "more arrow")].filter(Boolean);
  if (rest.length > 0) rail.remark(`In the table: ${rest.join(" and ")}`);
  return rail.done();
}

// Graphviz's picture of a side, if it has one. It is made ready once.
function wholeOf(number) {
  const side = sides[number];
  if (!side || "svg" in side) return side?.svg;
  const template = document.getElementById(`whole${number}`);
  side.svg = template && document.importNode(template.content.querySelector("svg"), true);
  for (const title of side.svg?.querySelectorAll("title") ?? []) title.remove();
  for (const group of side.svg?.querySelectorAll(":is(.node, .cluster)[id^=s]") ?? []) {
    const node = Number(group.id.slice(1));
    if (side.nodes[node].isState) actsAsButton(group, side.nodes[node].name, () => goToState(number, node));
  }
  return side.svg;
}

// The scale at which the whole picture fills `frame`.
function fittingScale(frame) {
  const { width, height } = wholeOf(view.side).viewBox.baseVal;
  return Math.min(1.6, (frame.clientWidth - 16) / width, (frame.clientHeight - 16) / height);
}

function drawWhole(frame) {
  const side = sides[view.side];
  const svg = wholeOf(view.side);
  const classOf = arrowClasses();
  const classesOf = (numbers) => {
    const all = numbers.flatMap((number) => classOf(side.arrows[number]).split(" "));
    return `${["wrong", "instead", "taken", "unsure", "covered"].find((each) => all.includes(each)) ?? ""} ${all.includes("now") ? "now" : ""}`.trim();
  };
  const places = lanesOn(view.side).length > 0 ? data.runs[view.run]?.lanes[leadingLane()].places : [];
  const active = (places?.[view.step] ?? places?.at(-1))?.[1] ?? (view.run === null ? [view.node] : []);
  for (const group of svg.querySelectorAll(".node, .cluster, .edge")) {
    const lists = side.captions[group.id] ?? [];
    group.querySelectorAll("text").forEach((text, at) => {
      const faint = lists[at]?.length > 0 && lists[at].every((number) => side.arrows[number].fold > 0);
      const classes = classesOf(lists[at] ?? []);
      text.setAttribute("class", classes.replace(/^(now)?$/, faint && group.id[0] === "s" ? "folded $1" : "ordinary $1"));
    });
    if (group.id[0] === "a") {
      group.setAttribute("class", `edge ${classesOf(lists.flat())}`);
    } else {
      group.classList.toggle("now", active.includes(Number(group.id.slice(1))));
      group.classList.toggle("chosen", group.id === `s${view.node}`);
    }
  }
  const { width, height } = svg.viewBox.baseVal;
  const scale = view.scale ?? Math.max(1, fittingScale(frame));
  svg.setAttribute("width", width * scale);
  svg.setAttribute("height", height * scale);
  return svg;
}
