// A project's doubtful units, one at a time. What is typed is checked as it comes, and saved when it is accepted.

import { $, call, direction, element, faultMarks, listMarks, memory, sentence, showText } from "./common.js";

const CHECK_DELAY = 250; // milliseconds after the last key
const LISTED = 100; // units on either side of the current one

// The token leaves the address bar, so that it is not copied along with it.
const token = location.hash.slice(1) || memory.get("token");
memory.set("token", token);
history.replaceState(null, "", location.pathname);

const box = $("#text");
const drafts = memory.get("drafts") ?? {}; // by unit, what was typed and not yet saved
let units = [];
let current = 0;
let timer;
let isSaving = false;

const nameOf = (unit) => JSON.stringify([unit.file, unit.id]);
const say = (problem) => { $(".problem").textContent = problem; };

function explain(status, cause) {
  if (status === 0) return "The review has ended. Run syscomb review again, and open the address that it prints. What you accepted is saved.";
  if (status === 401 || status === 403) return "This address lacks the review's token. Open the whole address that syscomb review printed.";
  return `${sentence(cause)}.`;
}

async function send(path, body) {
  const request = { headers: { Authorization: `Bearer ${token}` }, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  return (await call(`review/${path}`, request, explain)).json();
}

const correction = (unit) => [unit.file, unit.id, box.value, unit.seen];

function showFaults({ text, refusal, faults }) {
  const marks = faultMarks(faults);
  const isPlaced = marks.some(({ span }) => span[1] > span[0]);
  showText($("#marked"), text, marks);
  $("#marked").hidden = !isPlaced;
  listMarks($("#faults"), refusal && !marks.length ? [sentence(refusal)] : marks.map(({ note }) => note));
}

async function check() {
  const [unit, typed] = [units[current], box.value];
  const outcome = await send("check", correction(unit)).catch((error) => say(error.message));
  if (outcome && unit === units[current] && typed === box.value) showFaults(outcome);
}

function noteTyping() {
  box.dir = direction(box.value);
  drafts[nameOf(units[current])] = box.value;
  memory.set("drafts", drafts);
  clearTimeout(timer);
  timer = setTimeout(check, CHECK_DELAY);
}

function pick(number) {
  const text = units[current].alternatives[number];
  if (text === undefined) return;
  box.value = text;
  box.focus();
  noteTyping();
}

function textButton(text, onclick) {
  return element("li", {}, element("button", { onclick, dir: direction(text) }, text));
}

function showList() {
  const first = Math.max(0, current - LISTED);
  $("#list").replaceChildren(...units.slice(first, current + LISTED).map((unit, at) => {
    const item = textButton(`${unit.language}: ${unit.source}`, () => show(first + at));
    Object.assign(item.firstChild, { className: unit.isSaved ? "saved" : "", ariaCurrent: String(first + at === current), tabIndex: -1 });
    return item;
  }));
  const left = units.filter((unit) => !unit.isSaved).length;
  $("#progress").textContent = left ? `${left} of ${units.length} left` : "Nothing is left to review.";
}

function show(number) {
  const unit = units[current = Math.min(Math.max(number, 0), units.length - 1)];
  say("");
  $("#place").textContent = `${unit.language_name} · ${unit.file} · ${unit.id.slice(0, 80)}`;
  showText($("#source"), unit.source);
  $("#context").textContent = unit.context;
  $("#why").textContent = unit.isSaved ? "" : unit.faults || `Chance of a major error: about ${Math.round(100 * unit.risk)}%`;
  box.value = drafts[nameOf(unit)] ?? unit.text;
  Object.assign(box, { lang: unit.language, dir: direction(box.value) });
  $("#others").hidden = !unit.alternatives.length;
  $("#alternatives").replaceChildren(...unit.alternatives.map((text, at) => textButton(text, () => pick(at))));
  showFaults({ text: "", faults: [] });
  showList();
  box.focus();
  check();
}

async function accept() {
  if (isSaving) return;
  const [unit, typed] = [units[current], box.value];
  isSaving = true;
  const outcome = await send("save", correction(unit)).catch((error) => say(error.message));
  isSaving = false;
  if (outcome?.refusal) {
    say(`Not saved: ${outcome.refusal}. ${outcome.faults.length ? "Mend that, and accept it again." : "Type a text, or reload the page to see the files as they are now."}`);
  } else if (outcome) {
    Object.assign(unit, { text: outcome.text, seen: outcome.seen, isSaved: true });
    if (drafts[nameOf(unit)] === typed) delete drafts[nameOf(unit)];
    memory.set("drafts", drafts);
    const open = units.flatMap((each, at) => (each.isSaved ? [] : [at]));
    show(unit === units[current] ? open.find((at) => at > current) ?? open[0] ?? current : current);
  }
}

box.addEventListener("input", noteTyping);
$("#accept").addEventListener("click", accept);
$("#previous").addEventListener("click", () => show(current - 1));
$("#skip").addEventListener("click", () => show(current + 1));
addEventListener("keydown", (event) => {
  const digit = /^Digit([1-9])$/.exec(event.code)?.[1];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!units.length) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) accept();
  else if (event.altKey && step) show(current + step);
  else if (event.altKey && !event.ctrlKey && digit) pick(digit - 1);
  else return;
  event.preventDefault();
});

send("units").then((reply) => {
  units = reply.units;
  $("#source").lang = reply.source_lang;
  $("#review").hidden = !units.length;
  if (units.length) show(0);
  else showList();
}, (error) => say(error.message));
