"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

// A child that is a string becomes a text node, so no name is ever read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(id, text, onclick) {
  return element("button", { id, type: "button", onclick }, text);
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
