// Steps through the lesson. The page is whole without this script, which only hides what is still to come.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const sections = [...document.querySelectorAll("main > section")];
  const stepping = () => document.body.classList.contains("stepping");
  const HELD = "td:is(.value, .verdict):not(:empty)";
  const PRINTED_EMS = 48;
  let place = 0; // The section on screen,
  let reveals = []; // what each press in it reveals,
  let shown = 0; // and how many presses have been made.
  let typed = "";

  // A row comes first, then its values. Whatever gives an answer away has a press to itself.
  function revealsOf(section) {
    const found = [];
    const waiting = [];
    for (const block of section.querySelectorAll(":scope > :not(header, template)")) {
      const worked = block.querySelector(HELD);
      const givesAway = block.matches(".reveals");
      if (found.length || givesAway) waiting.push(block);
      if (givesAway && !worked) found.push(waiting.splice(0));
      for (const row of worked ? block.querySelectorAll("tbody tr") : []) {
        found.push([...waiting.splice(0), row]);
        const held = [...row.querySelectorAll(HELD)];
        if (held.length) found.push(held);
      }
    }
    return waiting.length ? [...found, waiting] : found;
  }

  function show(index, presses) {
    if (!sections[index]) return;
    const section = sections[index];
    if (!section.classList.contains("current")) {
      sections[place].classList.remove("current");
      section.classList.add("current");
      [place, reveals] = [index, revealsOf(section)];
      byId("status").replaceChildren(section.querySelector("template")?.content.cloneNode(true) ?? "");
    }
    shown = Math.min(presses, reveals.length);
    reveals.forEach((reveal, i) => reveal.forEach((element) => element.classList.toggle("later", i >= shown)));
    const latest = reveals[shown - 1]?.at(-1);
    document.querySelector(".latest")?.classList.remove("latest");
    latest?.closest("tr")?.classList.add("latest");
    byId("jump").selectedIndex = place;
    byId("position").value = `${place + 1} / ${sections.length}`;
    byId("back").disabled = !place && !shown;
    byId("next").disabled = place === sections.length - 1 && shown === reveals.length;
    if (!stepping()) return;
    if (latest) latest.scrollIntoView({ block: "nearest" });
    else scrollTo(0, 0);
    history.replaceState(null, "", `#${place + 1}.${shown}`);
  }

  // A clicker has no other way to reach the foot of a section that is taller than the screen.
  function scrolledOn() {
    const hidden = sections[place].getBoundingClientRect().bottom - document.querySelector("nav").offsetTop;
    const before = scrollY;
    if (hidden > 1) scrollBy(0, Math.min(hidden + 16, innerHeight / 2));
    return scrollY > before;
  }

  const next = () => (shown < reveals.length ? show(place, shown + 1) : scrolledOn() || show(place + 1, 0));
  const back = () => (shown ? show(place, shown - 1) : show(place - 1, Infinity));
  const finish = () => (shown < reveals.length ? show(place, Infinity) : show(place + 1, 0));
  const previous = () => show(shown ? place : place - 1, 0);
  const help = () => byId("help").toggleAttribute("hidden");

  function jump(index) {
    show(index, 0);
    if (!stepping()) sections[index].scrollIntoView();
  }

  function switchMode() {
    if (document.body.classList.toggle("stepping")) return show(place, shown);
    history.replaceState(null, "", "#all");
    if (place) sections[place].scrollIntoView();
  }

  const keys = {
    " ": next, Enter: next, ArrowRight: next, ArrowDown: next, PageDown: next,
    ArrowLeft: back, Backspace: back, ArrowUp: back, PageUp: back,
    Home: () => show(0, 0), End: () => show(sections.length - 1, Infinity),
  };
  const shifted = { ArrowRight: finish, ArrowLeft: previous };
  const always = { a: switchMode, A: switchMode, "?": help, Escape: () => (byId("help").hidden = true) };

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const control = target.matches("select") || (target.matches("button") && [" ", "Enter"].includes(key));
    if (event.ctrlKey || event.metaKey || event.altKey || (control && !key.startsWith("Page"))) return;
    const number = typed;
    typed = /^\d$/.test(key) ? typed + key : "";
    const toStep = () => show(sections.findIndex((section) => +section.dataset.step === +number), 0);
    const move = number && key === "Enter" ? toStep : (event.shiftKey && shifted[key]) || keys[key];
    const action = always[key] ?? (stepping() && move);
    if (!action) return;
    event.preventDefault();
    action();
  });

  for (const [id, action] of Object.entries({ next, back, finish, mode: switchMode, keys: help })) {
    byId(id).addEventListener("click", (event) => {
      if (event.detail) event.currentTarget.blur(); // After a mouse click, Space still means "next".
      action();
    });
  }
  byId("jump").addEventListener("change", ({ target }) => {
    jump(target.selectedIndex);
    target.blur();
  });
  document.addEventListener("click", ({ target }) => {
    if (stepping() && !target.closest("nav, #help") && getSelection().isCollapsed) next();
  });

  let touch = null;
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

  // Paper cannot scroll, so what is too wide for it is printed smaller.
  addEventListener("beforeprint", () => {
    const wasStepping = stepping();
    document.body.classList.remove("stepping");
    const blocks = [...document.querySelectorAll(".table, .equation")];
    const em = parseFloat(getComputedStyle(document.body).fontSize);
    blocks.forEach((block) => (block.style.width = "min-content"));
    const widths = blocks.map((block) => block.scrollWidth / em);
    blocks.forEach((block, i) => (block.style = `--fit: ${Math.min(1, PRINTED_EMS / widths[i])}`));
    document.body.classList.toggle("stepping", wasStepping);
  });

  const nameOf = (section) => (section.querySelector("h2") ?? document.querySelector("h1"))?.textContent;
  for (const section of sections) byId("jump").add(new Option(nameOf(section)));
  document.querySelector("nav").hidden = false;
  document.body.classList.toggle("stepping", location.hash !== "#all");
  const [, start = 1, presses = 0] = location.hash.match(/^#(\d+)\.(\d+)$/) ?? [];
  show(sections[start - 1] ? start - 1 : 0, +presses);
})();
