// Shows a result, the engines' texts and the drawing, in one view's section.

import { $, element, faultMarks, listMarks, sentence, showText } from "./common.js";

export function clearAnswer(view) {
  $(".answer", view).hidden = $(".how", view).hidden = true;
  $(".engines", view).replaceChildren();
}

export function showAnswer(view, { result, outputs, errors, reasons, drawing }) {
  showEngines($(".engines", view), result, outputs, errors, reasons);
  if (result.status === "failed" || !result.text.trim()) {
    throw new Error("No engine gave a translation. Each one's cause is below. Try again, or tell whoever runs this server.");
  }
  const judged = (result.verdict ?? []).map(({ span, text, severity, note }) => (
    { span, major: severity === "major", note: `${sentence(severity)} error, ${text ? `“${text}”` : "something is missing"}: ${note}` }
  ));
  const marks = [...faultMarks(result.faults), ...judged];
  const place = $(".translation", view);
  showText(place, result.text, marks);
  place.className = `translation text ${result.status}`;
  listMarks($(".faults", view), [...marks.map(({ note }) => note), ...reasons.marks.map(sentence)]);
  $(".verdict", view).textContent = `Chance of a major error: about ${Math.round(100 * result.risk)}%`;
  $(".answer", view).hidden = false;
  place.focus();
  if (drawing) showDrawing(view, drawing);
}

function showEngines(place, result, outputs, errors, reasons) {
  const names = [...new Set([...Object.keys(outputs), ...Object.keys(errors), ...result.missing])];
  place.replaceChildren(...names.map((name) => {
    const own = (table) => (Object.hasOwn(table, name) ? table[name] : "");
    const state = own(reasons.engines) ? `${own(outputs) ? "set aside" : "no text"}: ${own(reasons.engines)}` : "used";
    const text = element("p", { className: "text" });
    showText(text, own(outputs) || sentence(own(errors).split(";")[0]));
    const summary = element("summary", {}, element("bdi", {}, name), " ", element("span", { className: "note" }, state));
    return element("details", { open: result.status === "failed" }, summary, text);
  }));
}

// The drawing is a page of its own, whose style must not reach this one. Its script is left behind.
function showDrawing(view, drawing) {
  const page = new DOMParser().parseFromString(drawing, "text/html");
  const host = $(".drawing", view);
  const parts = [$("style", page), $(".legend", page), ...page.querySelectorAll("details > :not(summary)")];
  (host.shadowRoot ?? host.attachShadow({ mode: "open" })).replaceChildren(...parts);
  $(".how", view).hidden = false;
}
