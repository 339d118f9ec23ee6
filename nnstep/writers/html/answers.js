// Keeps what is typed over a reload, and saves it as a sheet: one answer a line, after its id.
const form = document.getElementById("answers");
const boxes = [...form.querySelectorAll("[data-id]")];
const part = (id) => document.getElementById(id);
const filled = () => boxes.filter((box) => box.value.trim());

function grow(box) {
  if (box.tagName !== "TEXTAREA") return;
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}

// The spare groups that a button adds are those just before it.
function sparesOf(button) {
  const spares = [];
  for (let group = button.previousElementSibling; group?.matches(".spare"); group = group.previousElementSibling) {
    spares.unshift(group);
  }
  return spares;
}

function refresh() {
  for (const button of form.querySelectorAll(".more")) {
    const spares = sparesOf(button);
    const isUsed = spares.map((group) => [...group.querySelectorAll("[data-id]")].some((box) => box.value));
    spares.slice(0, isUsed.lastIndexOf(true) + 1).forEach((group) => (group.hidden = false));
    const next = spares.find((group) => group.hidden);
    button.hidden = !next;
    button.lastElementChild.textContent = next?.querySelector("h3")?.textContent ?? "";
  }
  boxes.forEach(grow);
}

// A browser may refuse to store anything. The page then says so.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    part("forgets").hidden = false;
  }
}

function keep() {
  const typed = Object.fromEntries(filled().map((box) => [box.dataset.id, box.value]));
  withStorage((storage) => storage.setItem(form.dataset.key, JSON.stringify(typed)));
  part("saved").textContent = "";
  part("copy").hidden = true;
}

function restore() {
  withStorage((storage) => {
    const typed = JSON.parse(storage.getItem(form.dataset.key) ?? "{}");
    boxes.forEach((box) => (box.value = Object.hasOwn(typed, box.dataset.id) ? typed[box.dataset.id] : box.defaultValue));
  });
  refresh();
}

function sheet() {
  const quoted = (text, bare) => (bare.test(text) ? text : JSON.stringify(text));
  const lines = filled().map((box) => {
    const id = quoted(box.dataset.id, /^(\d+:)?[\p{L}\p{N}][\p{L}\p{N}@(), ]*$/u);
    return `${id}: ${quoted(box.value.trim(), /^[-+\p{L}\p{N}][\p{L}\p{N}./ ]*$/u)}`;
  });
  const scenario = form.dataset.scenario ? [`scenario: ${JSON.stringify(form.dataset.scenario)}`] : [];
  return [`# ${document.title}`, `# ${new Date().toISOString().slice(0, 19)}Z`, ...scenario, ...lines, ""].join("\r\n");
}

part("save").onclick = () => {
  if (!form.reportValidity()) return;
  const whose = `${part("number").value} ${part("name").value}`.match(/[\p{L}\p{N}]+/gu) ?? ["answers"];
  const link = document.createElement("a");
  link.download = `${whose.join("-").slice(0, 80)}.txt`;
  link.href = URL.createObjectURL(new Blob(["\ufeff", sheet()], { type: "text/plain;charset=utf-8" }));
  link.click();
  part("saved").textContent = form.dataset.saved.replace("#", () => link.download);
};

part("text").onclick = () => {
  if (!form.reportValidity()) return;
  Object.assign(part("copy"), { hidden: false, value: sheet() }).select();
};

part("clear").onclick = () => {
  if (!confirm(form.dataset.sure)) return;
  form.reset();
  keep();
  refresh();
};

for (const button of form.querySelectorAll(".more")) {
  button.onclick = () => {
    const next = sparesOf(button).find((group) => group.hidden);
    next.hidden = false;
    refresh();
    next.querySelector("[data-id]").focus();
  };
}

form.addEventListener("input", (event) => {
  grow(event.target);
  keep();
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.target.tagName !== "INPUT") return;
  event.preventDefault();
  boxes.slice(boxes.indexOf(event.target) + 1).find((box) => box.offsetParent)?.focus();
});
addEventListener("storage", restore); // The same page may be open twice.
addEventListener("resize", () => boxes.forEach(grow));
restore();
