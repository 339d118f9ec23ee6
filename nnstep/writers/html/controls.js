// Keys, clicks, swipes and buttons.
let typed = ""; // The digits of a step's number, so far.
let touch = null; // Where a swipe began.

const sectionOfStep = (number) => sections.findIndex((section) => +section.dataset.step === +number);

function type(digits) {
  typed = digits;
  const { go, none } = byId("typed").dataset;
  byId("typed").value = typed && (sectionOfStep(typed) < 0 ? none : go).replace("#", typed);
}

// Opens one panel, or none. The keyboard goes back to the lesson.
function openPanel(id) {
  for (const panel of document.querySelectorAll(".panel")) panel.hidden = panel.id !== id || !panel.hidden;
  if (!id) document.activeElement.blur();
}

const help = () => openPanel("help");
const moves = {
  " ": next, Enter: next, ArrowRight: next, ArrowDown: next, PageDown: next,
  ArrowLeft: back, Backspace: back, ArrowUp: back, PageUp: back,
  Home: () => jump(0), End: () => leap(`#${sections.length}.${Number.MAX_SAFE_INTEGER}`),
};
const shiftedMoves = { ArrowRight: finish, ArrowLeft: previous };
const switches = { a: switchMode, A: switchMode, Escape: () => {} };

function actionOf({ key, shiftKey, target }) {
  const number = typed;
  if (/^\d$/.test(key)) return () => type(number + key);
  if (number && key === "Backspace") return () => type(number.slice(0, -1));
  if (number && key === "Enter") return () => sectionOfStep(number) < 0 || jump(sectionOfStep(number));
  if (target.matches("button") && [" ", "Enter"].includes(key)) return null;
  return switches[key] ?? (stepping() && ((shiftKey && shiftedMoves[key]) || moves[key]));
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "?") return help();
  const action = actionOf(event);
  type("");
  if (!action) return;
  event.preventDefault();
  openPanel(null);
  action();
});

function onClick(button, action) {
  button.addEventListener("click", (event) => {
    event.stopPropagation();
    if (event.detail) button.blur(); // After a mouse click, Space still means "next".
    action();
  });
}

const buttons = { next, back, finish, mode: switchMode, keys: help, jump: () => openPanel("contents") };
for (const [id, action] of Object.entries(buttons)) onClick(byId(id), action);
sections.forEach((section, index) => {
  const entry = byId("contents").appendChild(document.createElement("button"));
  entry.append(...(section.querySelector("h2") ?? document.querySelector("h1")).cloneNode(true).childNodes);
  onClick(entry, () => {
    openPanel(null);
    jump(index);
  });
});

// Dragging selects text. Clicking twice does not, since it means two presses.
addEventListener("mousedown", (event) => {
  if (stepping() && event.detail > 1) event.preventDefault();
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("nav, .panel")) return;
  if (document.querySelector(".panel:not([hidden])")) openPanel(null);
  else if (stepping() && getSelection().isCollapsed) next();
});

addEventListener("touchstart", ({ touches, target }) => {
  const wide = target.closest(".table, .equation");
  const pans = visualViewport.scale > 1.05 || (wide && wide.scrollWidth > wide.clientWidth + 1);
  touch = touches.length === 1 && !pans ? touches[0] : null;
});
addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!touch || !stepping()) return;
  const [across, down] = [end.clientX - touch.clientX, end.clientY - touch.clientY];
  if (Math.abs(across) > Math.max(50, 2 * Math.abs(down))) (across < 0 ? next : back)();
});
