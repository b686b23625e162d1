// The deviations of a log, and its distinct traces with their edits in place.

const EVENTS_AROUND_AN_EDIT = 12;
const MOST_AT_ONCE = 200; // events of a fold, edits of a trace, or names of its cases
const LEFT_OUT = -1;

let picked = null; // the deviation whose cases are shown
let loose = false; // whether the search takes parts of names, although some name equals it

// A trace's events, with `LEFT_OUT` for each that did not fit on the page.
function eventsOf({ events }) {
  return events.flatMap((event) => (event < 0 ? new Array(-event).fill(LEFT_OUT) : event));
}

function placeOf(line) {
  const [path, before] = data.files.findLast(([, linesBefore]) => linesBefore < line) ?? data.files[0];
  return data.files.length > 1 ? `${path}:${line - before}` : `line ${line}`;
}

// A button that gives way to what `open` returns.
function fold(text, open) {
  const made = button({ className: "gap" }, text, () => {
    const inside = open();
    made.replaceWith(...inside);
    focusOn(inside.findLast((each) => each.tagName === "BUTTON") ?? inside[0]);
  });
  return made;
}

// The events from `begin` to before `end`, with all but the first `head` and the last `tail` in a fold.
function drawStretch(events, begin, end, head, tail) {
  const plain = (from, to) => events.slice(from, to).map((event) => element("span", {}, data.events[event]));
  const [from, to] = [begin + head, end - tail];
  if (to - from <= 1) return plain(begin, end);
  const text = `… ${counted(to - from, "event")} …`;
  const middle =
    events[from] === LEFT_OUT
      ? element("span", { className: "gap", title: "These did not fit on the page" }, text)
      : fold(text, () => drawStretch(events, from, to, MOST_AT_ONCE, 0));
  return [...plain(begin, from), middle, ...plain(to, end)];
}

function drawEdit([op, at, event, deviation], events, line) {
  const parts = op === "insert" ? [] : [element("del", {}, data.events[events[at]]), " "];
  if (op !== "delete") parts.push(element("ins", {}, data.events[event]));
  const side = op !== "insert" ? "" : at === 0 ? "before " : "after ";
  if (line !== undefined) parts.push(element("small", {}, side + placeOf(line)));
  const className = deviation !== null && deviation === picked ? "edit picked" : "edit";
  return element("span", { className, title: data.deviations[deviation]?.text ?? op }, ...parts);
}

// The trace from its edit `first` on. `lines` are those of the edits in one case.
function drawEdits(events, explanation, lines, first) {
  const { edits, further } = explanation;
  const after = (number) => (number < 0 ? 0 : edits[number][1] + (edits[number][0] === "insert" ? 0 : 1));
  const upTo = (number, end) => drawStretch(events, after(number - 1), end, EVENTS_AROUND_AN_EDIT, EVENTS_AROUND_AN_EDIT);
  const end = Math.min(edits.length, first + MOST_AT_ONCE);
  const pieces = [];
  for (let at = first; at < end; ++at) pieces.push(...upTo(at, edits[at][1]), drawEdit(edits[at], events, lines?.[at]));
  const rest = `… and ${counted(edits.length - end + (further?.length ?? 0), "more edit")}`;
  if (end < edits.length) return [...pieces, fold(rest, () => drawEdits(events, explanation, lines, end))];
  return [...pieces, ...(further ? [element("span", { className: "gap" }, rest)] : upTo(end, events.length))];
}

function drawExplanations(trace, member) {
  const events = eventsOf(trace);
  const explanations = trace.explanations.length > 0 ? trace.explanations : [{ edits: [] }];
  return explanations.flatMap((explanation, rank) => [
    explanations.length > 1 ? element("h4", {}, `${rank + 1}. Cost ${grouped(explanation.cost)}`) : "",
    element("div", { className: "events" }, ...drawEdits(events, explanation, explanation.lines?.[member], 0)),
    explanation.inputs ? element("small", {}, `inputs: ${explanation.inputs}`) : "",
  ]);
}

// `members` are the cases of the trace that the search found, or null for all. A case's name shows its lines.
function drawTrace({ trace, members }) {
  const listed = members ?? [...trace.names.keys()];
  const body = element("div", {}, ...drawExplanations(trace, listed[0]));
  const names = element("div", { className: "names" });
  const drawName = (member) =>
    button({ className: "plain", ariaPressed: member === listed[0] }, trace.names[member], ({ target }) => {
      for (const other of names.querySelectorAll(".plain")) other.ariaPressed = other === target;
      body.replaceChildren(...drawExplanations(trace, member));
    });
  const drawNames = (first, count) => {
    const left = listed.length - first - count;
    const rest = left > 0 ? [fold(`and ${grouped(left)} more`, () => drawNames(first + count, MOST_AT_ONCE))] : [];
    return [...listed.slice(first, first + count).map(drawName), ...rest];
  };
  names.append(...drawNames(0, 3));
  const share = members && members.length < trace.cases ? `${grouped(members.length)} of ` : "";
  return element("article", {}, element("h3", {}, `${share}${counted(trace.cases, "case")}, ${trace.standing}`), names, body);
}

function drawDeviation(number) {
  const { text, cases, times } = data.deviations[number];
  const name = button({ id: `deviation${number}`, className: "plain", ariaPressed: number === picked }, text, null);
  const share = element("meter", { max: data.cases, value: cases });
  const onclick = () => {
    pick(picked === number ? null : number);
    turnTo(right);
  };
  return rowOf({ className: number === picked ? "now" : "", onclick }, name, grouped(cases), share, grouped(times));
}

// The traces in which `fits` a case's name, and then those in which it fits a logged event.
function search(traces, fits) {
  const events = data.events.map(fits);
  const [byName, byEvent] = [[], []];
  for (const trace of traces) {
    const members = [...trace.names.keys()].filter((member) => fits(trace.names[member]));
    const hasEvent = trace.events.some((event) => events[event]) || trace.also?.some((event) => events[event]);
    if (hasEvent && members.length === 0) byEvent.push({ trace, members: null });
    if (members.length === 0) continue;
    const others = hasEvent ? [...trace.names.keys()].filter((member) => !fits(trace.names[member])) : [];
    byName.push({ trace, members: members.concat(others) });
  }
  return byName.concat(byEvent);
}

function casesIn(found) {
  return found.reduce((sum, { trace, members }) => sum + (members?.length ?? trace.cases), 0);
}

// A name that equals the search hides those that only contain it: else no case called A could be found.
function findTraces(traces) {
  const text = folded(traceBox.value);
  if (text === "") return { found: traces.map((trace) => ({ trace, members: null })), hidden: 0 };
  const containing = search(traces, (name) => folded(name).includes(text));
  const equal = loose ? [] : search(traces, (name) => folded(name) === text);
  if (equal.length === 0) return { found: containing, hidden: 0 };
  return { found: equal, hidden: casesIn(containing) - casesIn(equal) };
}

function hasPicked({ explanations: [best] }) {
  return best?.edits.some((edit) => edit[3] === picked) || best?.further?.includes(picked);
}

function showTraces() {
  const { found, hidden } = findTraces(picked === null ? data.traces : data.traces.filter(hasPicked));
  const leftOut = data.traces.reduce((rest, trace) => rest - trace.cases, data.cases);
  count.textContent =
    `${counted(found.length, "distinct trace")}, in ${counted(casesIn(found), "case")} of ${grouped(data.cases)}.` +
    (leftOut > 0 ? ` ${counted(leftOut, "case")} did not fit on this page; --json has all.` : "");
  limits.replaceChildren();
  if (picked !== null) {
    const all = button({ id: "all-cases" }, "Show all cases", () => pick(null));
    limits.append(element("p", {}, "Only cases with ", element("strong", {}, data.deviations[picked].text), " ", all));
  }
  if (hidden > 0) {
    const widen = button({ id: "loose" }, `Show ${counted(hidden, "more case")} with it as part of a name`, () => {
      loose = true;
      update();
    });
    limits.append(element("p", {}, "Only whole names. ", widen));
  }
  tracePager.show(found);
  right.scrollTop = 0;
}

function showDeviations() {
  const numbers = [...data.deviations.keys()].filter((number) => folded(data.deviations[number].text).includes(folded(deviationBox.value)));
  deviationPager.show(numbers, Math.max(numbers.indexOf(picked), picked === null ? 0 : deviationRows.childElementCount - 1));
}

function update() {
  keepingFocus(() => {
    showDeviations();
    showTraces();
  }, "trace-filter");
  address.write({ deviation: picked === null ? null : picked + 1, find: traceBox.value, loose: loose ? 1 : null, deviations: deviationBox.value });
}

function pick(number) {
  picked = number;
  update();
}

const deviationRows = element("tbody", {});
const deviationBox = searchBox("deviation-filter", "Filter deviations", update);
const deviationPager = pager("more-deviations", deviationRows, drawDeviation);
const left = document.getElementById("deviations");
left.append(
  element("h2", {}, "Deviations"),
  deviationBox,
  tableOf(["choose one to see its cases", "cases", "", "times"], deviationRows),
  deviationPager.more,
);
left.hidden = data.deviations.length === 0;

const traceList = element("div", {});
const traceBox = searchBox("trace-filter", "Find a case, or an event of the log", () => {
  loose = false;
  update();
});
const tracePager = pager("more-traces", traceList, drawTrace);
const limits = element("div", { id: "limits" });
const count = element("p", { id: "status", role: "status" });
const right = document.getElementById("traces");
right.append(element("h2", {}, "Cases"), traceBox, limits, count, traceList, tracePager.more);

address.follow((view) => {
  picked = data.deviations[view.deviation - 1] ? view.deviation - 1 : null;
  loose = "loose" in view;
  traceBox.value = view.find ?? "";
  deviationBox.value = view.deviations ?? "";
  showDeviations();
  showTraces();
});
