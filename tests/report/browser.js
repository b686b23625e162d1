// What a test's script can use. It acts on the first window until it calls `use`.

const said = [];
const say = (...values) => said.push(...values);
let page = null;
const use = (number) => (page = frames[number]);

const all = (selector) => [...page.document.querySelectorAll(selector)];
const $ = (selector) => all(selector)[0];
const texts = (selector) => all(selector).map((each) => each.textContent).join("|");
const withText = (selector, text) => all(selector).find((each) => each.textContent.includes(text));
const press = (key) => page.document.activeElement.dispatchEvent(new page.KeyboardEvent("keydown", { key, bubbles: true }));

function click(target) {
  const chosen = typeof target === "string" ? $(target) : target;
  chosen.focus();
  chosen.dispatchEvent(new page.MouseEvent("click", { bubbles: true }));
}

function type(selector, text) {
  $(selector).focus();
  $(selector).value = text;
  $(selector).dispatchEvent(new page.Event("input"));
}

// Whether the middle of an element is in the window, and not scrolled out of its frame.
function inView(target) {
  const { x, y, width, height } = target.getBoundingClientRect();
  return page.document.elementsFromPoint(x + width / 2, y + height / 2).includes(target);
}

// Says each pair of texts in a picture whose boxes meet.
function sayOverlaps() {
  const boxes = all("svg text").map((text) => [text.getBoundingClientRect(), text.textContent]);
  if (boxes.length === 0) say("no texts");
  boxes.forEach(([a, first], at) => {
    for (const [b, second] of boxes.slice(at + 1)) {
      if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) say(`${first} overlaps ${second}`);
    }
  });
}

function runScript(script) {
  for (let number = 0; number < frames.length; ++number) frames[number].onerror = (message) => say(message);
  use(0);
  try {
    script();
  } catch (error) {
    say(error.stack);
  }
  document.documentElement.replaceChildren(said.map(encodeURIComponent).join("\n"));
}
