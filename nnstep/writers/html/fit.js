// Fits tables to the screen and to paper.
"use strict";
const PRINTED_EMS = 48;
const LEAST_SHARE = 0.7; // A table's type is at least this share of the page's,
const LEAST_PIXELS = 13; // and at least this large.

const isTooWide = (frame) => frame.scrollWidth > frame.clientWidth + 1;

// A table that is a little too wide is set smaller. One that is much too wide becomes a list, in which each cell names
// its column. Each loop reads or writes for all the tables, since reading after a write lays the page out again.
function fit(sections) {
  const frames = sections.flatMap((section) => [...section.querySelectorAll(".table")]);
  const least = Math.max(LEAST_SHARE, LEAST_PIXELS / parseFloat(getComputedStyle(document.body).fontSize));
  frames.forEach((frame) => frame.classList.remove("stacked", "fits"));
  frames.forEach((frame) => frame.style.removeProperty("--shrink"));
  const shares = frames.map((frame) => (isTooWide(frame) ? (0.98 * frame.clientWidth) / frame.scrollWidth : 1));
  frames.forEach((frame, i) => frame.style.setProperty("--shrink", shares[i] < least ? 1 : shares[i]));
  const tooWide = frames.map(isTooWide);
  frames.forEach((frame, i) => {
    frame.classList.add(tooWide[i] ? "stacked" : "fits");
    const names = [...frame.querySelectorAll("th")].flatMap((th) => [th.dataset.name, ""].slice(0, th.colSpan));
    if (tooWide[i]) frame.querySelectorAll("td").forEach((cell) => (cell.dataset.name = names[cell.cellIndex] ?? ""));
  });
  const heights = sections.map((section) => section.querySelector("header")?.offsetHeight ?? 0);
  sections.forEach((section, i) => section.style.setProperty("--header", `${heights[i]}px`));
}

const fitVisible = () => fit([...document.querySelectorAll("main section")].filter((each) => each.offsetParent));
addEventListener("load", fitVisible);
addEventListener("resize", fitVisible);

// Paper cannot scroll, so what is too wide for it is printed smaller.
addEventListener("beforeprint", () => {
  const page = document.body.className;
  document.body.classList.remove("stepping");
  const blocks = [...document.querySelectorAll(".table, .equation")];
  const em = parseFloat(getComputedStyle(document.body).fontSize);
  blocks.forEach((block) => block.classList.remove("stacked", "fits"));
  blocks.forEach((block) => (block.style.width = "min-content"));
  const widths = blocks.map((block) => block.scrollWidth / em);
  blocks.forEach((block, i) => (block.style = `--fit: ${Math.min(1, PRINTED_EMS / widths[i])}`));
  document.body.className = page;
});
addEventListener("afterprint", fitVisible);
