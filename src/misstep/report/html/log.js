// The deviations of a log, and its distinct traces with their edits in place. Only a page of each is in the
// document at a time.

const PAGE = 40;

// Returns a function that fills `holder` with the first page of the items that it is given.
function pager(id, holder, parent, draw) {
  let items = [];
  const more = button(id, "", () => {
    const shown = holder.childElementCount;
    holder.append(...items.slice(shown, shown + PAGE).map(draw));
    more.hidden = holder.childElementCount === items.length;
    more.textContent = `Show more (${grouped(items.length - holder.childElementCount)} left)`;
  });
  parent.append(more);
  return (chosen) => {
    items = chosen;
    holder.replaceChildren();
    more.click();
  };
}

function searchBox(id, placeholder, oninput) {
  return element("input", { id, type: "search", placeholder, ariaLabel: placeholder, oninput });
}

function holds(text, box) {
  return text.toLowerCase().includes(box.value.trim().toLowerCase());
}

function drawPiece(piece) {
  if (typeof piece === "number") {
    if (piece < 0) return element("span", { className: "gap" }, `… ${counted(-piece, "event")} …`);
    return element("span", {}, data.events[piece]);
  }
  const [number, line, file] = piece;
  const { op, event, context, text } = data.deviations[number];
  const parts = op === "substitute" ? [element("del", {}, data.events[context]), " "] : [];
  parts.push(element(op === "delete" ? "del" : "ins", {}, data.events[event]));
  const place = element("small", {}, file ? `${file}:${line}` : `line ${line}`);
  return element("span", { className: number === picked ? "edit picked" : "edit", title: text }, ...parts, place);
}

function drawTrace({ cases, names, standing, pieces, further }) {
  const some = names.slice(0, 3).join(", ") + (cases > 3 ? ", …" : "");
  const lines = cases > 1 && pieces.some(Array.isArray) ? " (lines are those of the first)" : "";
  const rest = further ? element("span", { className: "gap" }, `… and ${counted(further.length, "more edit")}`) : "";
  return element(
    "article",
    {},
    element("h3", {}, `${counted(cases, "case")}, ${standing} `, element("small", {}, some + lines)),
    element("div", { className: "events" }, ...pieces.map(drawPiece), rest),
  );
}

function drawDeviation(number) {
  const { text, cases, times } = data.deviations[number];
  const pick = () => {
    picked = picked === number ? null : number;
    for (const other of deviationRows.children) other.classList.toggle("now", other === row && picked !== null);
    filterTraces();
  };
  const share = element("meter", { max: data.cases, value: cases });
  const name = element("button", { type: "button", className: "plain" }, text.replaceAll("`", ""));
  const row = rowOf({ className: number === picked ? "now" : "", onclick: pick }, name, grouped(cases), share, grouped(times));
  return row;
}

function filterDeviations() {
  showDeviations([...data.deviations.keys()].filter((number) => holds(data.deviations[number].text.replaceAll("`", ""), deviationBox)));
}

function filterTraces() {
  const events = data.events.map((name) => holds(name, traceBox));
  const hasEvent = (piece) => events[Array.isArray(piece) ? data.deviations[piece[0]].event : piece];
  const chosen = data.traces.filter(
    ({ names, pieces, further }) =>
      (picked === null || pieces.some((piece) => piece[0] === picked) || further?.includes(picked)) &&
      (pieces.some(hasEvent) || names.some((name) => holds(name, traceBox))),
  );
  const cases = chosen.reduce((sum, trace) => sum + trace.cases, 0);
  const missing = leftOut > 0 ? ` ${counted(leftOut, "case")} did not fit on this page; --json has all.` : "";
  count.textContent = `${counted(chosen.length, "distinct trace")}, in ${counted(cases, "case")} of ${grouped(data.cases)}.${missing}`;
  showTraces(chosen);
}

let picked = null;
const leftOut = data.traces.reduce((left, trace) => left - trace.cases, data.cases);

const left = document.getElementById("deviations");
const deviationRows = element("tbody", {});
const deviationBox = searchBox("deviation-filter", "Filter deviations", filterDeviations);
left.append(element("h2", {}, "Deviations"), deviationBox, tableOf(["choose one to see its cases", "cases", "", "times"], deviationRows));
const showDeviations = pager("more-deviations", deviationRows, left, drawDeviation);

const right = document.getElementById("traces");
const traceList = element("div", {});
const traceBox = searchBox("trace-filter", "Filter by case or event", filterTraces);
const count = element("p", { id: "status", role: "status" });
right.append(element("h2", {}, "Cases"), traceBox, count, traceList);
const showTraces = pager("more-traces", traceList, right, drawTrace);

filterDeviations();
filterTraces();
