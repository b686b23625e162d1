// Small pictures, laid out here and now: states down a line, with arrows that branch off to the right. Each
// text gets a row of its own and is wrapped to the room that there is, so none can overlap another.

const LINE_HEIGHT = 18;
const TRUNK = 22; // the x of the line
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "13px sans-serif" });

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function widthOf(text) {
  return ruler.measureText(text).width;
}

function linesOf(text, width) {
  const words = piecesOf(text).flatMap((word) => (widthOf(word) > width ? [...word] : word));
  const lines = [""];
  for (const word of words) {
    if (lines.at(-1) !== "" && widthOf(lines.at(-1) + word.trimEnd()) > width) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trim());
}

function actsAsButton(node, label, action) {
  node.setAttribute("role", "button");
  node.setAttribute("aria-label", label);
  node.setAttribute("tabindex", 0);
  node.onclick = action;
  node.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
}

// A stop is { name, within, className, choose }, or null for a state that nobody knows.
// A track is { labels, className, choose }.
class Rail {
  constructor(width) {
    this.width = Math.min(width, 720);
    this.stopWidth = Math.max(90, this.width * 0.3);
    this.svg = svgElement("svg", { class: "rail" });
    this.y = 8;
    this.arriving = []; // for each arrow that waits for the next stop on the line: how it ends there
  }

  // A state on the line.
  stop(stop) {
    const { node, height } = this.#box(stop, 0, this.y, this.width - 20);
    for (const end of this.arriving.splice(0)) end(this.y);
    this.svg.append(node);
    this.top = this.y += height;
  }

  // An arrow down the line, to the next stop.
  onward(track) {
    const { edge, height } = this.#labels(track, this.y + 6, this.width - TRUNK - 20);
    const top = this.top;
    this.arriving.push((y) => this.#finish(edge, `M${TRUNK},${top}V${y - 8}`, [TRUNK, y, 0, 1]));
    this.y += height + 18;
  }

  // An arrow from the last stop on the line to a state at the right.
  outward(track, stop) {
    const { edge, x, y } = this.#row(track, stop);
    this.#finish(edge, `M${TRUNK},${this.top}V${y - 8}q0,8 8,8H${x - 8}`, [x, y, 1, 0]);
  }

  // An arrow from a state at the right to the next stop on the line.
  inward(track, stop) {
    const { edge, x, y } = this.#row(track, stop);
    this.arriving.push((to) => this.#finish(edge, `M${x},${y}H${TRUNK + 8}q-8,0 -8,8V${to - 8}`, [TRUNK, to, 0, 1]));
  }

  remark(text, className = "folded") {
    const { edge, height } = this.#labels({ labels: [text], className }, this.y + 4, this.width - TRUNK - 20);
    this.svg.append(edge);
    this.y += height + 8;
  }

  skip(height) {
    this.y += height;
  }

  // Arrows share the line, so those with a colour are drawn last.
  done() {
    for (const selector of [".edge:is(.taken, .wrong, .instead)", ".edge.now"]) this.svg.append(...this.svg.querySelectorAll(selector));
    const [width, height] = [this.width + 8, this.y + 8];
    for (const [name, value] of Object.entries({ width, height, viewBox: `-4 0 ${width} ${height}` })) this.svg.setAttribute(name, value);
    return this.svg;
  }

  #row(track, stop) {
    const x = this.width - this.stopWidth;
    const { edge, height } = this.#labels(track, this.y + 8, x - TRUNK - 26);
    const y = this.y + 12 + height;
    const { node, height: boxHeight } = this.#box(stop, x, 0, this.stopWidth - 18);
    const top = Math.max(this.y + 4, y - boxHeight / 2);
    node.setAttribute("transform", `translate(0 ${top})`);
    this.svg.append(node);
    this.y = Math.max(y + 4, top + boxHeight);
    return { edge, x, y };
  }

  #texts(lines, x, top) {
    return lines.map((line, at) => svgElement("text", { x, y: top + at * LINE_HEIGHT + 13 }, line));
  }

  #labels({ labels, className, choose }, top, width) {
    const lines = labels.flatMap((label) => linesOf(label, width));
    const edge = svgElement("g", { class: `edge ${className}` }, ...this.#texts(lines, TRUNK + 12, top));
    if (choose) edge.onclick = choose;
    return { edge, height: lines.length * LINE_HEIGHT };
  }

  #box(stop, x, y, room) {
    if (!stop) {
      return { node: svgElement("ellipse", { cx: x === 0 ? TRUNK : x + 6, cy: y + 6, rx: 6, ry: 6, fill: "none" }), height: 12 };
    }
    const within = stop.within ? linesOf(stop.within, room) : [];
    const lines = [...within, ...linesOf(stop.name, room)];
    const [width, height] = [Math.max(2 * TRUNK, ...lines.map((line) => widthOf(line) + 18)), lines.length * LINE_HEIGHT + 10];
    const texts = this.#texts(lines, x + 9, y + 5);
    for (const text of texts.slice(0, within.length)) text.classList.add("folded");
    const node = svgElement("g", { class: `node ${stop.className ?? ""}` }, svgElement("rect", { x, y, width, height, rx: 8 }), ...texts);
    if (stop.choose) actsAsButton(node, stop.name, stop.choose);
    return { node, height };
  }

  // The head's point is at (x, y), and it looks along (dx, dy).
  #finish(edge, d, [x, y, dx, dy]) {
    const corner = (side) => `${x - 9 * dx + 4 * side * dy},${y - 9 * dy + 4 * side * dx}`;
    edge.append(svgElement("path", { d }), svgElement("polygon", { points: `${x},${y} ${corner(1)} ${corner(-1)}` }));
    this.svg.append(edge);
  }
}
