// Getting changes to the disk, one request at a time, and saying truthfully whether they are there.

const root = `/${location.pathname.split("/")[1]}/`;
const NO_ANSWER = "The server does not answer. If it has stopped, copy what you typed, run " +
  "course mark again, and open the new address.";

let queue = Promise.resolve(true);
let timer;

export const cells = () => [...document.querySelectorAll("[data-cell]")];

// A browser reads any line break as \n, and drops it from a one-line field.
const plain = (text) => text.replace(/\s+/g, " ").trim();
const isDirty = (cell) => cell.type === "textarea"
  ? cell.value.trim() !== cell.dataset.seen.trim()
  : plain(cell.value) !== plain(cell.dataset.seen);
const invalid = () => document.querySelector("input.points:invalid");
export const unsaved = () => cells().some(isDirty) || Boolean(invalid());

function status(words, failed = false) {
  const element = document.getElementById("saving");
  element.textContent = words;
  element.classList.toggle("failed", failed);
  document.getElementById("failure").hidden = !failed;
}

export function fail(message, retry = null, words = "Try again") {
  status("Not saved", true);
  document.querySelector("#failure p").textContent = message;
  const button = document.getElementById("retry");
  button.hidden = !retry;
  button.textContent = words;
  button.onclick = retry;
}

/** Call a function of actions.py. Its reply has `error` if nothing was changed. */
export async function post(action, body) {
  try {
    return await (await fetch(`${root}do/${action}`, { method: "POST", body })).json();
  } catch {
    return { error: NO_ANSWER };
  }
}

/** Save every changed cell. Resolves to whether all of them are now on disk. */
export function save() {
  clearTimeout(timer);
  queue = queue.then(send);
  return queue;
}

export function saveSoon() {
  status("Saving…");
  clearTimeout(timer);
  timer = setTimeout(save, 500);
}

async function send() {
  if (invalid()) {
    fail(invalid().validationMessage);
    return false;
  }
  const dirty = cells().filter(isDirty);
  if (!dirty.length) {
    if (document.getElementById("saving").textContent) status("Saved");
    return true;
  }
  status("Saving…");
  const byColumn = (read) => Object.fromEntries(dirty.map((cell) => [cell.dataset.cell, read(cell)]));
  const sent = byColumn((cell) => cell.value.trim());
  const seen = byColumn((cell) => cell.dataset.seen);
  const { person, version } = document.querySelector("[data-person]").dataset;
  const reply = await post("save", JSON.stringify({ person, version, cells: sent, seen }));
  if (reply.error) {
    const theirs = reply.cells ?? {};
    const overwrite = () => {
      for (const cell of dirty) cell.dataset.seen = theirs[cell.dataset.cell];
      save();
    };
    if (Object.keys(theirs).length) fail(reply.error, overwrite, "Replace them with mine");
    else fail(reply.error, save);
    return false;
  }
  for (const cell of dirty) cell.dataset.seen = sent[cell.dataset.cell];
  for (const element of document.querySelectorAll("[data-show]")) {
    element.textContent = reply.show[element.dataset.show] ?? element.textContent;
  }
  if (unsaved()) return send();
  status("Saved");
  return true;
}
