// What both pages need: calls to the server, and texts with their direction and their marks.

export const $ = (selector, root = document) => root.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// What lasts through a reload, and ends with the tab. A browser may refuse to store anything.
export const memory = {
  get(name) {
    try { return JSON.parse(sessionStorage.getItem(name)); } catch { return null; }
  },
  set(name, value) {
    try { sessionStorage.setItem(name, JSON.stringify(value)); } catch { /* the page works without */ }
  },
};

// `explain` turns a status and the server's words into what to do on this page. Status 0 is no answer at all.
export async function call(path, request, explain) {
  let response;
  try {
    response = await fetch(path, request);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error(explain(0, ""));
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Error(explain(response.status, body.error ?? body.message ?? ""));
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

// By most of its words. The browser's own rule goes by the first letter, which may be that of a name.
export function direction(text) {
  const words = text.replace(/\S+:\/\/\S+|<[^<>]*>|\{[^{}]*\}/g, " ").match(/\p{L}+/gu) ?? [];
  return 3 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= Math.max(words.length, 1) ? "rtl" : "ltr";
}

// Each mark has a span in code points, a note, and whether it is major. One on the whole text is only listed.
export function showText(place, text, marks = []) {
  const characters = [...text];
  const inside = marks.filter(({ span: [start, end] }) => end > start && (end - start < characters.length || marks.length === 1));
  const cuts = [...new Set([0, characters.length, ...inside.flatMap(({ span }) => span)])].sort((a, b) => a - b);
  place.dir = direction(text);
  place.replaceChildren(...cuts.slice(1).map((end, at) => {
    const piece = characters.slice(cuts[at], end).join("");
    const over = inside.filter(({ span }) => span[0] < end && cuts[at] < span[1]);
    const properties = { title: over.map(({ note }) => note).join("\n"), className: over.some(({ major }) => major) ? "major" : "" };
    return over.length ? element("mark", properties, piece) : piece;
  }));
}

export function faultMarks(faults) {
  return faults.map(({ name, span, detail }) => ({ span, major: true, note: `${sentence(name.replaceAll("_", " "))}: ${detail}` }));
}

export function listMarks(list, notes) {
  list.replaceChildren(...notes.map((note) => element("li", { dir: "ltr" }, note)));
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
