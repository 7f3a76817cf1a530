// The two views: translate a text or a file, and combine outputs that one has. Each has its own form and answer.

import { clearAnswer, showAnswer } from "./answer.js";
import { $, call, direction, element, memory, sentence } from "./common.js";

const views = [...document.querySelectorAll("main > section")];
const running = new Map(); // by view, the way to call off its request

function explain(status, cause) {
  if (status === 0) return "The server does not answer. Check your connection, and try again. Your text is still here.";
  if (/^the key/.test(cause)) return "This server needs its key. Enter it under Key, at the top, and try again.";
  if (status === 413) return "That is too much for one request. Send a shorter text or a smaller file.";
  if (status === 403) return "The server does not allow this address. Open it under the address that it printed when it started.";
  if (status >= 500) return "The server is busy or has a fault. Try again in a moment.";
  if (/name the language|target_lang/.test(cause)) return "Choose a language under Into, and try again.";
  if (/no profile for|no engine translates/.test(cause)) return "This server does not translate between these languages. Choose others under From and Into.";
  const known = cause.match(/does not know the engine .*?, only (.*);/);
  if (known) return `This profile knows only these engines: ${known[1]}. Use those names under Engine.`;
  return `${sentence(cause.split(";")[0])}. Mend that, and try again.`;
}

// A newer request calls off the one before, so that a slow answer cannot replace a later one.
async function run(view, work) {
  running.get(view)?.abort();
  const own = new AbortController();
  running.set(view, own);
  view.ariaBusy = "true";
  $(".problem", view).textContent = "";
  try {
    await work(own.signal);
  } catch (error) {
    if (!own.signal.aborted) $(".problem", view).textContent = error.message;
  }
  if (running.get(view) === own) view.ariaBusy = "false";
}

const field = (view, name) => $(`#${view.id}-${name}`)?.value || null;
const key = () => $("#key")?.value.trim().replace(/[^ -~]/g, "?") ?? ""; // a header cannot hold other characters

function pastedOutputs() {
  const filled = outputBoxes().filter(({ text }) => text.trim());
  if (!filled.length) throw new Error("Paste each engine's translation into a box of its own.");
  const named = filled.map(({ name, text }, at) => [name.trim() || `Engine ${at + 1}`, text]);
  if (new Set(named.map(([name]) => name)).size < named.length) throw new Error("Two engines have the same name. Rename one.");
  return Object.fromEntries(named);
}

async function ask(view, signal) {
  try {
    const body = {
      source: field(view, "source") ?? "",
      profile: field(view, "profile"),
      options: { source_lang: field(view, "from"), target_lang: field(view, "into") },
    };
    if (view.id === "combine") body.outputs = pastedOutputs();
    else if (!body.source.trim()) throw new Error("Type or paste the text to translate.");
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key()}` };
    const reply = await (await call("v1/explain", { method: "POST", headers, body: JSON.stringify(body), signal }, explain)).json();
    clearAnswer(view);
    return reply;
  } catch (error) {
    if (!signal.aborted) clearAnswer(view);
    throw error;
  }
}

async function translateFile(view, file, signal) {
  const post = (path, fields) => {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
    return call(path, { method: "POST", headers: { Authorization: `DeepL-Auth-Key ${key()}` }, body, signal }, explain);
  };
  const [state, language] = [$("#file-state"), field(view, "into")];
  clearAnswer(view);
  if (!language) throw new Error("Choose a language under Into, and then the file again.");
  state.textContent = `Translating ${file.name}…`;
  try {
    const handle = await (await post("v2/document", { file, source_lang: field(view, "from"), target_lang: language })).json();
    let progress = { status: "translating" };
    while (progress.status === "translating") {
      await new Promise((wake) => setTimeout(wake, 400));
      progress = await (await post(`v2/document/${handle.document_id}`, handle)).json();
    }
    if (progress.status === "error") throw new Error(`${sentence(progress.error_message.split(";")[0])}. Try the file again.`);
    const data = await (await post(`v2/document/${handle.document_id}/result`, handle)).blob();
    const name = file.name.replace(/(\.[^.]*)?$/, (suffix) => `.${language}${suffix === ".pot" ? ".po" : suffix}`);
    const link = element("a", { href: URL.createObjectURL(data), download: name }, `Download ${name}`);
    state.replaceChildren(link, progress.marked_texts ? ` A person should read it: ${progress.marked_texts} of its texts have a fault.` : "");
    link.focus();
  } catch (error) {
    state.textContent = "";
    throw error;
  }
}

const outputBoxes = () => [...document.querySelectorAll(".output")].map((box) => ({ name: $("input", box).value, text: $("textarea", box).value }));

function addOutput({ name = `Engine ${outputBoxes().length + 1}`, text = "" } = {}) {
  const box = $("#output").content.firstElementChild.cloneNode(true);
  $("input", box).value = name;
  Object.assign($("textarea", box), { value: text, dir: direction(text) });
  return $("#outputs").appendChild(box);
}

function remember() {
  const fields = [...document.querySelectorAll("select, textarea[id]")].map(({ id, value }) => [id, value]);
  memory.set("forms", { fields, outputs: outputBoxes() });
}

function restoreFields(selector) {
  for (const [id, value] of memory.get("forms")?.fields ?? []) {
    const place = document.getElementById(id);
    if (place?.matches(selector)) Object.assign(place, { value, dir: direction(value) });
  }
}

async function offerLanguages() {
  const languages = await (await call("languages", {}, explain)).json();
  const targets = new Set(languages.flatMap((each) => each.targets));
  for (const { code, name, targets: own } of languages.sort((a, b) => a.name.localeCompare(b.name))) {
    const fitting = ["combine-from", "combine-into", own.length && "translate-from", targets.has(code) && "translate-into"];
    for (const id of fitting.filter(Boolean)) document.getElementById(id)?.append(new Option(name, code));
  }
  if (targets.size === 1 && $("#translate-into")) $("#translate-into").value = [...targets][0];
  restoreFields("select");
}

function showView() {
  const shown = views.find(({ id }) => `#${id}` === location.hash) ?? views[0];
  for (const view of views) {
    view.hidden = view !== shown;
    $(`nav [href="#${view.id}"]`).ariaCurrent = view === shown ? "page" : null;
  }
}

for (const view of views) {
  const form = $("form", view);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run(view, async (signal) => showAnswer(view, await ask(view, signal)));
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("input", ({ target }) => {
    if (target.matches("textarea")) target.dir = direction(target.value);
    remember();
  });
  $(".copy", view).addEventListener("click", async () => {
    getSelection().selectAllChildren($(".translation", view));
    const isCopied = await navigator.clipboard?.writeText($(".translation", view).textContent).then(() => true, () => false);
    $(".verdict", view).textContent = isCopied ? "Copied." : "It is selected. Press Ctrl+C to copy it.";
  });
}

const translating = $("#translate");
const takeFile = (file) => file && run(translating, (signal) => translateFile(translating, file, signal));
$("#file")?.addEventListener("change", ({ target }) => {
  takeFile(target.files[0]);
  target.value = "";
});
translating?.addEventListener("dragover", (event) => event.preventDefault());
translating?.addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length) event.preventDefault();
  takeFile(event.dataTransfer.files[0]);
});
$("#add").addEventListener("click", () => $("textarea", addOutput()).focus());
addEventListener("hashchange", showView);

(memory.get("forms")?.outputs ?? [{}, {}, {}]).forEach((output) => addOutput(output));
restoreFields("textarea");
showView();
offerLanguages().catch((error) => { $(".problem", views[0]).textContent = error.message; });
