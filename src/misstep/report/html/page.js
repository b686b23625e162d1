"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

// The pieces of a name such as c1_ConnectionClosed, between which a line may break.
function piecesOf(text) {
  return text.split(/(?<=[ ,;&+|_(])(?!_)|(?<=[a-z])(?=[A-Z])/).flatMap((piece) => piece.match(/.{1,18}/gsu) ?? []);
}

// A child that is a string becomes text nodes, so no name is ever read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) {
    const breaks = typeof child === "string" && /\S{13}/.test(child) && tag !== "option";
    for (const piece of breaks ? piecesOf(child) : [child]) made.append(piece, ...(breaks ? [document.createElement("wbr")] : []));
  }
  return made;
}

function button(properties, text, onclick) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

function searchBox(id, placeholder, oninput) {
  return element("input", { id, type: "search", placeholder, ariaLabel: placeholder, autocomplete: "off", oninput });
}

function tableOf(headings, body) {
  const head = element("tr", {}, ...headings.map((text) => element("th", {}, text)));
  return element("table", {}, element("thead", {}, head), body);
}

function rowOf(properties, ...cells) {
  return element("tr", properties, ...cells.map((cell) => element("td", {}, cell)));
}

function grouped(number) {
  return number.toLocaleString("en");
}

function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

function groupsOf(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

function folded(text) {
  return text.trim().toLowerCase();
}

// Keeps a long list out of the document: `show` puts the first items into `holder`, and `more` adds others.
function pager(id, holder, draw, size = 40) {
  let items = [];
  const extend = (to) => {
    holder.append(...items.slice(holder.childElementCount, to).map(draw));
    more.hidden = holder.childElementCount === items.length;
    more.textContent = `Show more (${grouped(items.length - holder.childElementCount)} left)`;
  };
  const more = button({ id, className: "more" }, "", () => {
    const shown = holder.childElementCount;
    extend(shown + size);
    if (more.hidden) focusOn(holder.children[shown]);
  });
  // The item at `including` is shown too, however far down it is.
  const show = (chosen, including = 0) => {
    items = chosen;
    holder.replaceChildren();
    extend(size * (1 + Math.floor(Math.max(including, 0) / size)));
  };
  return { more, show };
}

function focusOn(target) {
  if (target && target.tabIndex < 0) target.tabIndex = -1;
  target?.focus({ preventScroll: true });
}

// Runs `redraw`. If that replaces the control in focus, the focus goes to its successor, which has the same
// id, or else to the element with the id `fallback`.
function keepingFocus(redraw, fallback) {
  const before = document.activeElement;
  redraw();
  if (!before.isConnected) focusOn(document.getElementById(before.id) ?? document.getElementById(fallback));
}

// Scrolls `frame` until `box`, a rectangle of the window, is in it. Unlike scrollIntoView, this never moves
// the page, which would then open past its verdict.
function reveal(frame, box) {
  const outer = frame.getBoundingClientRect();
  const shift = (start, size, frameStart, frameSize) => {
    if (start >= frameStart + 28 && start + size <= frameStart + frameSize - 8) return 0;
    return start - frameStart - Math.max(4, (frameSize - size) / 2);
  };
  frame.scrollBy(shift(box.x, box.width, outer.x, frame.clientWidth), shift(box.y, box.height, outer.y, frame.clientHeight));
}

// Brings the start of `section` into the window after a choice that was made elsewhere on the page.
function turnTo(section) {
  const { top } = section.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) section.scrollIntoView();
}

// The view is kept after the # of the address, so that it can be reloaded and shared.
const address = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
  write(view) {
    const given = Object.entries(view).filter(([, value]) => value !== null && value !== "");
    history.replaceState(null, "", new URL(`#${new URLSearchParams(given)}`, location.href));
  },
  follow(restore) {
    addEventListener("hashchange", () => restore(address.read()));
    restore(address.read());
  },
};
