// The table of words: searching, paging and the chosen row.

import { $, ask, counted, element } from "./page.js";

const VIEWS = {
  queue: { sort: "doubt", only: [["status", "unchecked"], ["words", "on"]] },
  all: { sort: "text", only: [] },
  suggested: { sort: "text", only: [["status", "suggested"], ["status", "conflict"]] },
  checked: { sort: "text", only: [["status", "checked"]] },
};
const MARKS = { unchecked: "", checked: "✓", suggested: "●", conflict: "≠" };
const ROWS_AHEAD = 30;

const body = $("#words tbody");
let view = "queue";
let parameters;
let next = null;

export const chosenRow = () => body.querySelector('[aria-selected="true"]');
export const rowOf = (id) => document.getElementById(`row-${id}`);
export const showing = () => [...body.rows].map((row) => row.dataset.id);
export const viewAfter = () => Object.keys(VIEWS)[(Object.keys(VIEWS).indexOf(view) + 1) % Object.keys(VIEWS).length];

export function setView(name) {
  view = name;
  $("#search").elements.sort.value = VIEWS[name].sort;
  for (const button of $("#views").children) button.ariaCurrent = String(button.dataset.view === name);
}

function cells(word) {
  const action = word.pending?.action ?? "";
  const isSplit = action.startsWith("split");
  const label = (name) => {
    const text = isSplit ? word.pending.values[name] : word[name];
    const isCorrected = isSplit || word.corrected.includes(name);
    return element("td", { className: `${name} ${isCorrected ? "corrected" : ""}`, title: text }, text);
  };
  const spelling = isSplit ? action.split(" ").slice(1).join(" · ") : word.spe + (action ? " ‿" : "");
  const sure = word.status === "checked" ? "" : `${Math.floor(word.confidence * 100)}%`;
  return [
    element("td", { className: "status", title: word.status }, MARKS[word.status]),
    element("td", { className: "left" }, element("bdi", { dir: "ltr" }, word.left)),
    element("td", { className: "spe", title: word.tok }, spelling + (word.eos === "1" ? " ‖" : "")),
    element("td", { className: "right" }, word.right),
    ...["reg", "lem", "pos"].map(label),
    element("td", { className: "confidence" }, sure),
  ];
}

export function redraw(word, row = rowOf(word.id)) {
  if (!row) return row;
  row.dataset.id = word.id;
  row.className = word.status;
  row.replaceChildren(...cells(word));
  return row;
}

const newRows = (words) => words.map((word) => redraw(word, element("tr", { id: `row-${word.id}` })));

export async function search() {
  const typed = [...new FormData($("#search"))].filter(([, value]) => value);
  parameters = new URLSearchParams([...typed, ...VIEWS[view].only]);
  const page = await ask(`words?${parameters}`);
  next = page.next;
  body.replaceChildren(...newRows(page.rows));
  $("#scroller").scrollTop = 0;
  $("#total").textContent = `${page.total.toLocaleString("en")} found`;
  $("#nothing").hidden = page.total > 0;
  for (const link of document.querySelectorAll("[data-sheet]")) {
    link.href = `api/sheet.${link.dataset.sheet}?${parameters}`;
    link.title = `Download ${counted(page.total, "row")}, with the corrections not yet written`;
  }
  return body.rows[0]?.dataset.id;
}

export async function extend() {
  const { scrollTop, scrollHeight, clientHeight } = $("#scroller");
  if (next === null || scrollHeight - scrollTop - clientHeight > ROWS_AHEAD * body.rows[0].offsetHeight) return;
  const page = await ask(`words?${parameters}&start=${next}`);
  next = page.next;
  body.append(...newRows(page.rows));
}

export function mark(row) {
  chosenRow()?.removeAttribute("aria-selected");
  row.setAttribute("aria-selected", "true");
  $("#words").setAttribute("aria-activedescendant", row.id);
  row.scrollIntoView({ block: "nearest" });
}

// After an edit, the queue passes over rows that the same stroke has dealt with.
export function neighbour(steps, skipsDone = false) {
  const rows = [...body.rows];
  const here = rows.indexOf(chosenRow());
  const due = skipsDone && view === "queue" && rows.find((row, at) => at > here && row.className === "unchecked");
  return (due || rows[Math.max(0, Math.min(rows.length - 1, here + steps))])?.dataset.id;
}
