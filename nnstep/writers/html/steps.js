// Steps through the lesson. The page is whole without this script, which only hides what is still to come.
const byId = (id) => document.getElementById(id);
const sections = [...document.querySelectorAll("main > section")];
const stepping = () => document.body.classList.contains("stepping");
const HELD = "td:is(.value, .verdict):not(:empty)";
const SCROLL = 0.65; // The most that one press scrolls, as a share of the working's window.
const DRAWN_EM = 12; // So many points of a drawing are set as one em of the page.
let place = 0; // The section on screen,
let reveals = []; // the elements that it uncovers together,
let shown = 0; // the last of those reveals that has been made,
let scrolls = 0; // and the presses since then that only scrolled.

const pane = () => sections[place].querySelector(".pane");

// A row comes first, then its values. Whatever gives an answer away has a press to itself.
function revealsOf(blocks) {
  const found = [];
  const waiting = [];
  for (const block of blocks) {
    const answer = block.querySelector(".held + .equation");
    if (answer) {
      found.push([...waiting.splice(0), block], [answer]);
      continue;
    }
    const worked = block.querySelector(HELD);
    const givesAway = block.matches(".reveals") && !worked;
    if (givesAway && !found.length) found.push(waiting.splice(0));
    waiting.push(block);
    if (givesAway) found.push(waiting.splice(0));
    for (const row of worked ? block.querySelectorAll("tbody tr") : []) {
      found.push([...waiting.splice(0), row]);
      const held = [...row.querySelectorAll(HELD)];
      if (held.length) found.push(held);
    }
  }
  return waiting.length || !found.length ? [...found, waiting] : found;
}

// For each reveal, how far the working is scrolled at each of its presses. One taller than the window takes several,
// so a clicker passes no row unseen, and going back retraces them.
function scrollStops() {
  const { clientHeight: height, scrollTop } = pane();
  const origin = pane().getBoundingClientRect().top - scrollTop;
  let top = 0;
  return reveals.map((reveal, i) => {
    const last = reveal.at(-1)?.closest("tr") ?? reveal.at(-1);
    const goal = last ? Math.ceil(last.getBoundingClientRect().bottom - origin) - height : 0;
    const stops = i ? [] : [0];
    while (top < goal - 1) stops.push((top = Math.min(goal, top + Math.max(SCROLL * height, 20))));
    return stops.length ? stops : [top];
  });
}

// A row gives the moment of its answer. While that is held back, the scenes are at the moment before.
function momentOf(element) {
  const moment = +(element?.closest("[data-moment]")?.dataset.moment ?? 0);
  return element?.matches("tr") && element.querySelector(HELD) ? moment - 1 : moment;
}

function markScenes(moment) {
  for (const part of sections[place].querySelectorAll("[data-on]")) {
    const spans = part.dataset.on.split(" ").map((span) => span.split("-"));
    part.setAttribute("display", spans.some(([first, last]) => first <= moment && moment <= last) ? "inline" : "none");
  }
}

function enter(index) {
  sections[place].classList.remove("current");
  place = index;
  sections[place].classList.add("current");
  document.body.classList.toggle("opening", !place);
  reveals = revealsOf(pane().children);
  byId("status").replaceChildren(sections[place].querySelector("template")?.content.cloneNode(true) ?? "");
  byId("position").textContent = `${place + 1}/${sections.length}`;
  for (const drawing of sections[place].querySelectorAll(".scenes svg[role]")) {
    drawing.style.width = `${drawing.viewBox.baseVal.width / DRAWN_EM}em`;
  }
  fit([sections[place]]);
}

function show(index, reveal = 0, scrolled = 0) {
  if (!sections[index]) return;
  if (!sections[index].classList.contains("current")) enter(index);
  shown = Math.min(reveal, reveals.length - 1);
  reveals.forEach((elements, i) => elements.forEach((element) => element.classList.toggle("later", i > shown)));
  document.querySelector(".latest")?.classList.remove("latest");
  reveals[shown].at(-1)?.closest("tr")?.classList.add("latest");
  markScenes(momentOf(reveals[shown].at(-1)));
  if (!stepping()) return;
  const stops = scrollStops()[shown];
  scrolls = Math.min(scrolled, stops.length - 1);
  pane().scrollTop = stops[scrolls];
  byId("back").disabled = !place && !shown && !scrolls;
  byId("next").disabled = place === sections.length - 1 && isFinished();
  byId("hint").hidden = !byId("back").disabled && reveals[shown].length > 0;
  history.replaceState(null, "", `#${place + 1}.${shown}`);
}

const canScroll = () => scrolls < scrollStops()[shown].length - 1;
const isFinished = () => shown === reveals.length - 1 && !canScroll();

function next() {
  if (canScroll()) show(place, shown, scrolls + 1);
  else if (isFinished()) show(place + 1);
  else show(place, shown + 1);
}

function back() {
  if (scrolls) show(place, shown, scrolls - 1);
  else if (shown) show(place, shown - 1, Infinity);
  else show(place - 1, Infinity, Infinity);
}

const finish = () => (isFinished() ? show(place + 1) : show(place, Infinity, Infinity));
const previous = () => show(shown || scrolls ? place : place - 1);

// The address says what is on screen: #3.2 is the third section at its second reveal, and #all the whole lesson.
function followAddress() {
  const [, section = 1, reveal = 0] = location.hash.match(/^#(\d+)(?:\.(\d+))?$/) ?? [];
  document.body.classList.toggle("stepping", location.hash !== "#all");
  if (stepping()) {
    enter(sections[section - 1] ? section - 1 : 0);
    show(place, +reveal);
  } else {
    fitVisible();
    if (place) sections[place].scrollIntoView();
  }
}

// A leap is a new entry in the browser's history, so that its Back button undoes it.
function leap(address) {
  history.pushState(null, "", address);
  followAddress();
}

function jump(index) {
  if (stepping()) return leap(`#${index + 1}`);
  show(index);
  sections[index].scrollIntoView();
}

const switchMode = () => leap(stepping() ? "#all" : `#${place + 1}.${shown}`);

addEventListener("hashchange", followAddress);
for (const event of ["load", "resize"]) addEventListener(event, () => show(place, shown, scrolls));
document.querySelector("nav").hidden = false;
followAddress();
