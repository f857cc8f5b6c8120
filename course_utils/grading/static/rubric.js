// The rubric beside an answer, and the comments that are offered again.

import { save, saveSoon } from "./saving.js";

const OFFERED = 5;

const read = (input) => Number(input.value.replace(",", "."));
const written = (number) => String(Math.round(number * 1e4) / 1e4);
const most = (element) => Number(element.dataset.most);

export function startRubric(panel) {
  const [score, record, comment] = panel.querySelectorAll("[data-cell]");
  const lines = [...panel.querySelectorAll("li")].map((row) => ({
    most: most(row),
    box: row.querySelector("button"),
    input: row.querySelector("input"),
  }));
  const fields = [score, record, ...lines.map((line) => line.input)];
  const states = [fields.map((field) => field.value)];
  let current = lines[0];

  function show() {
    for (const line of lines) {
      const given = read(line.input);
      const isValid = given >= 0 && given <= line.most;
      line.input.setCustomValidity(isValid ? "" : `Give this line from 0 to ${line.most} points.`);
      line.box.ariaChecked = !given ? "false" : given === line.most ? "true" : "mixed";
    }
  }

  function commit() {
    states.push(fields.map((field) => field.value));
    show();
    save();
  }

  // The lines decide the points. They may be alternatives that add up to more than the question.
  function addUp() {
    for (const line of lines) line.input.value ||= "0";
    show();
    if (lines.every((line) => line.input.validity.valid)) {
      const given = lines.map((line) => read(line.input));
      score.value = written(Math.min(given.reduce((a, b) => a + b, 0), most(panel)));
      record.value = given.map(written).join(" + ");
    }
    commit();
  }

  function give(line, points) {
    current = line;
    line.input.value = written(Math.max(0, Math.min(points, line.most)));
    addUp();
  }

  function giveUpTo(points) {
    for (const line of lines) {
      const given = Math.min(line.most, points);
      line.input.value = written(given);
      points -= given;
    }
    addUp();
  }

  function withoutLines(points) {
    for (const field of fields) field.value = "";
    score.value = points;
    commit();
  }

  const step = (sign) => give(current, read(current.input) + sign * (current.most > 2 ? 1 : 0.5));
  for (const line of lines) {
    line.box.onclick = () => give(line, read(line.input) === line.most ? 0 : line.most);
    line.input.onchange = () => {
      current = line;
      addUp();
    };
  }
  score.onchange = () => withoutLines(score.value);
  const buttons = {
    full: () => giveUpTo(most(panel)),
    zero: () => giveUpTo(0),
    unmark: () => withoutLines(""),
    less: () => step(-1),
    more: () => step(1),
    undo: () => {
      if (states.length < 2) return;
      states.pop();
      states.pop().forEach((value, k) => (fields[k].value = value));
      commit();
    },
  };
  for (const [id, action] of Object.entries(buttons)) document.getElementById(id).onclick = action;
  show();
  for (const next of panel.querySelectorAll("img")) next.decode().catch(() => {}); // ready to draw
  offerComments(comment, [...panel.querySelectorAll("#offered button")]);
}

/** Each line of an earlier comment is offered by itself, and typing narrows the choice. */
function offerComments(comment, buttons) {
  const said = () => comment.value.split("\n");
  const matches = (button, typed) =>
    typed.toLowerCase().split(/\s+/).every((word) => button.textContent.toLowerCase().includes(word));

  function narrow() {
    const lines = said();
    const isWhole = buttons.some((button) => button.textContent === lines.at(-1));
    const fits = buttons.filter((button) =>
      !lines.includes(button.textContent) && (isWhole || matches(button, lines.at(-1))));
    const shown = new Set(fits.slice(0, OFFERED));
    for (const button of buttons) button.hidden = !shown.has(button);
    return isWhole;
  }

  for (const button of buttons) {
    button.onclick = () => {
      const kept = narrow() ? said() : said().slice(0, -1);
      comment.value = [...kept, button.textContent].join("\n");
      narrow();
      document.getElementById("main").focus({ preventScroll: true });
      saveSoon();
    };
  }
  comment.addEventListener("input", narrow);
  comment.addEventListener("focus", () => comment.setSelectionRange(1e9, 1e9));
  narrow();
}
