// Users' and engines' text is only ever set as text. The drawing is HTML that the server has escaped.
const $ = (id) => document.getElementById(id);
const form = document.querySelector("form");
const button = form.querySelector("button");
const main = document.querySelector("main");
const drawing = $("drawing").attachShadow({ mode: "open" }); // keeps its styles apart from the page's
const idleLabel = button.textContent;

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

// Lines are NAME=TEXT only if all are, under different names: a text may well hold an equals sign.
function pastedOutputs() {
  const lines = $("outputs").value.split("\n").filter((line) => line.trim());
  const named = lines.map((line) => /^([\p{L}\p{N}_.+@-]{1,64})=(.*)$/su.exec(line)?.slice(1));
  const allNamed = named.every(Boolean) && new Set(named.map(([name]) => name)).size === lines.length;
  const entries = allNamed ? named : lines.map((line, index) => [`${index + 1}`, line]);
  return lines.length ? Object.fromEntries(entries) : undefined;
}

function showResult({ text, faults: checked, verdict, status, confidence, risk, mode, degraded }) {
  const judged = (verdict ?? []).map(({ span, text, severity, note }) => ({
    name: `${severity} error`,
    span,
    detail: [text ? `"${text}"` : "omission", note].filter(Boolean).join(", "),
  }));
  const faults = [...checked, ...judged];
  const letters = [...text]; // spans count code points
  let shown = 0;
  $("result").replaceChildren();
  for (const { name, span: [start, end] } of [...faults].sort((a, b) => a.span[0] - b.span[0])) {
    if (start < shown || start === end) continue;
    const marked = element("mark", letters.slice(start, end).join(""), { title: name });
    $("result").append(letters.slice(shown, start).join(""), marked);
    shown = end;
  }
  $("result").append(letters.slice(shown).join(""));
  const state = degraded.length ? `${status} (${degraded.join(", ")})` : status;
  $("summary").textContent = `Status: ${state}. Confidence: ${confidence.toFixed(2)}. Risk: ${risk?.toFixed(2) ?? "unknown"}. Mode: ${mode}. Faults: ${faults.length || "none found"}.`;
  $("faults").replaceChildren(...faults.map(({ name, detail }) => element("li", `${name}: ${detail}`)));
}

function showEngines({ result, outputs, errors }) {
  const [texts, reasons] = [outputs, { ...result.set_aside, ...errors }].map((byName) => new Map(Object.entries(byName)));
  const rows = [...new Set([...texts.keys(), ...result.engines, ...result.missing])].map((name) => {
    const cell = element("td", texts.get(name) ?? "", { dir: "auto" });
    if (result.missing.includes(name)) {
      cell.append(element("p", `Not heard: ${reasons.get(name) ?? "it gave no usable text"}`, { className: "note" }));
    } else if (!texts.has(name)) {
      cell.append(element("p", "Heard by the workers, which do not pass its text on", { className: "note" }));
    }
    const row = document.createElement("tr");
    row.append(element("th", name), cell);
    return row;
  });
  $("engines").replaceChildren(...rows);
}

function showDrawing(html) {
  const page = new DOMParser().parseFromString(html ?? "", "text/html");
  drawing.replaceChildren(...page.querySelectorAll("style, main"));
  $("drawing").parentElement.hidden = !html;
}

async function ask() {
  const [source_lang, target_lang] = ["source_lang", "target_lang"].map((id) => $(id).value.trim() || null);
  const body = { source: $("source").value, outputs: pastedOutputs(), profile: $("profile").value || null };
  if (!body.outputs && !body.source.trim()) throw new Error("Type a source, or paste outputs.");
  const response = await fetch("v1/explain", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...($("key").value && { Authorization: `Bearer ${$("key").value}` }) },
    body: JSON.stringify({ ...body, options: { source_lang, target_lang } }),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  try {
    const reply = await ask();
    $("problem").textContent = reply.result.error ?? "";
    showResult(reply.result);
    showEngines(reply);
    showDrawing(reply.drawing);
    main.hidden = false;
  } catch (error) {
    $("problem").textContent = error.message;
    main.hidden = true;
  } finally {
    button.disabled = false;
  }
});
form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});
$("outputs").addEventListener("input", () => (button.textContent = pastedOutputs() ? "Combine" : idleLabel));

const languages = await (await fetch("languages")).json();
$("languages").append(...languages.map(({ code, name }) => element("option", name, { value: code })));
const targets = new Set(languages.flatMap((language) => language.targets));
if (targets.size === 1) $("target_lang").value ||= [...targets][0];
