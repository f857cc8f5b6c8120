// Moving between pages, keys and buttons. No page is left before its changes are saved.

import { startPeople } from "./people.js";
import { startRubric } from "./rubric.js";
import { cells, fail, post, save, saveSoon, unsaved } from "./saving.js";

const byId = (id) => document.getElementById(id);
const isField = (element) => element.matches("input, textarea, select");

let early = null; // while a page loads, the keys that are meant for it

function start() {
  if (byId("rubric")) startRubric(byId("rubric"));
  if (byId("people")) startPeople(byId("people"));
  if (byId("worksheet")) byId("worksheet").onchange = byId("grade-column").onchange = sendWorksheet;
  byId("help").onclick = () => byId("keys").showModal();
  byId("close-keys").onclick = () => byId("keys").close();
  byId("discard").onclick = () => go(location.href, { discard: true });
  byId("main").focus({ preventScroll: true });
}

async function go(address, { discard = false, remember = true } = {}) {
  if (early) return;
  early = [];
  byId("main").focus({ preventScroll: true }); // a field that is left reports its change
  const arrived = (discard || (await save())) && (await load(address, remember));
  const keys = early;
  early = null;
  if (arrived) keys.forEach(press);
}

async function load(address, remember) {
  let response, page;
  try {
    response = await fetch(address);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    page = null;
  }
  if (!page?.getElementById("main")) {
    fail("The server does not answer. Run course mark again, and open the new address.");
    byId("saving").textContent = unsaved() ? "Not saved" : "Saved";
    return false;
  }
  const isNew = response.url !== location.href.split("#")[0];
  if (isNew && remember) history.pushState(null, "", response.url);
  if (byId("saving").textContent === "Saved") page.getElementById("saving").textContent = "Saved";
  document.title = page.title;
  document.body.replaceWith(page.body);
  if (isNew) scrollTo(0, 0);
  start();
  return true;
}

async function act(action, body) {
  if (!(await save())) return null;
  const reply = await post(action, body);
  if (reply.error) fail(reply.error);
  else await go(reply.go ?? location.href);
  return reply;
}

async function sendWorksheet() {
  const [file] = byId("worksheet").files;
  if (!file) return;
  const query = new URLSearchParams({ name: file.name, grade_column: byId("grade-column").value });
  const reply = await act(`keep_worksheet?${query}`, file);
  if (reply?.error?.includes("--grade-column")) byId("grade-column").hidden = false;
}

/** A key works the element that names it in `data-key`. True if there is one. */
function press(key) {
  const focused = document.activeElement;
  if (early) {
    early.push(key);
  } else if (key === "Escape") {
    byId("main").focus({ preventScroll: true });
  } else if (isField(focused)) {
    if (key.length === 1) document.execCommand("insertText", false, key); // typed ahead
  } else {
    const controls = [...document.querySelectorAll("[data-key]")];
    const control = controls.find((one) => one.dataset.key.split(" ").includes(key));
    if (!control) return false;
    if (isField(control)) control.focus();
    else control.click();
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  if (event.key === "Enter" && event.target.matches("input.points")) press("Escape");
  if (isField(event.target) && event.key !== "Escape") return;
  if (event.repeat && event.key.length === 1) return; // a key held down must not mark the class
  if (event.key.startsWith("Arrow") && event.target.matches("pre")) return;
  if (press(event.key)) event.preventDefault();
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a");
  const button = event.target.closest("[data-set], [data-clear]");
  if (link && !link.target && !link.hash && !link.hasAttribute("download")) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
  } else if (button?.dataset.set) {
    cells().find((cell) => cell.dataset.cell === button.dataset.set).value = button.value;
    go(location.href);
  } else if (button && confirm("Clear all of this person's marks and comments?")) {
    for (const cell of cells()) cell.value = "";
    go(location.href);
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  act(event.target.dataset.action, JSON.stringify(fields));
});

document.addEventListener("input", (event) => event.target.matches("textarea") && saveSoon());
document.addEventListener("change", (event) => event.target.matches("[data-cell]") && save());
addEventListener("popstate", () => location.hash || go(location.href, { remember: false }));
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());

start();
