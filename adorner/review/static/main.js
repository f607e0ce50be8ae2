// What each key and button does.

import { $, ask, counted, element, inTurn, say } from "./page.js";
import { describe, drawWord, fields, readingOf, typed } from "./panel.js";
import * as table from "./table.js";

const SEARCH_PAUSE = 150;
const PROGRESS_PAUSE = 5000;
const PAGE_STEP = 15;

let review;
let word;
let searchTimer;

const acting = (action) => (...given) => inTurn(() => action(...given));

function drawProgress({ tokens, checked, suggested, conflict, unwritten }) {
  Object.assign($("#progress progress"), { max: tokens, value: checked });
  $("#progress span").textContent = `${checked.toLocaleString("en")} of ${tokens.toLocaleString("en")} checked`;
  Object.assign($("#suggestions"), { textContent: suggested + conflict, hidden: !(suggested + conflict) });
  $("#write").disabled = !unwritten;
  $("#write").textContent = unwritten ? `Write ${unwritten.toLocaleString("en")} to XML` : "Write to XML";
}

async function choose(id) {
  if (!id) {
    word = undefined;
    $("#panel").hidden = true;
    return;
  }
  if (table.rowOf(id)) table.mark(table.rowOf(id));
  word = await ask(`word?${new URLSearchParams({ id })}`);
  table.redraw(word);
  const actions = { choose: acting(chooseByMouse), take: acting(take), rule: review.user.is_editor && acting(rule) };
  drawWord(word, review.tags[word.tagset], actions);
  await table.extend();
}

async function chooseByMouse(id) {
  await choose(id);
  leaveForm();
}

const leaveForm = () => $("#words").focus({ preventScroll: true });
const move = (steps) => choose(table.neighbour(steps));
const search = async () => choose(await table.search());

async function showView(name) {
  table.setView(name);
  await search();
  leaveForm();
}

async function send(path, request) {
  const answer = await ask(path, { ...request, showing: table.showing() });
  answer.rows.forEach((row) => table.redraw(row));
  drawProgress(answer.progress);
  leaveForm();
  return answer;
}

async function correct(request, like, stays = false) {
  const { count, is_conflict } = await send("edit", { id: word.id, version: word.version, like, ...request });
  const what = `${word.spe}: ${Object.keys(request.values).length ? describe(request, word) : request.split ? "split" : request.join ? "joined" : "a query"}${count > 1 ? `, in ${count.toLocaleString("en")} places` : ""}`;
  if (is_conflict) say("Somebody changed this word first. Your edit is kept beside theirs, for an editor to settle.", true);
  else say(`${review.user.is_editor ? "Saved" : "Suggested"} ${what}`);
  await choose(is_conflict || stays || !table.rowOf(word.id) ? word.id : table.neighbour(1, true));
}

// A word that waits to be split has no one reading to accept.
const accept = (like) => (word.pending?.action ? move(1) : correct({ values: readingOf(word) }, like));
const take = (index, like) => word.readings[index] && correct({ values: readingOf(word.readings[index]) }, like);

async function save(like) {
  try {
    await correct(typed(word), like);
  } catch (error) {
    $("#fault").textContent = error.message;
    throw error;
  }
}

async function rule(approve, like, edit = word.edits.find(({ state }) => state === "suggested")?.n) {
  if (!edit) return;
  const { id, version } = word;
  const { count, rows } = await send("rule", { id, version, edit, approve, like }).catch(async (error) => {
    await choose(id);
    throw error;
  });
  say(`${approve ? "Approved" : "Rejected"} ${counted(count, "suggestion")}`);
  const isSettled = ["checked", "unchecked"].includes(rows.find((row) => row.id === id)?.status);
  await choose(isSettled && table.rowOf(id) ? table.neighbour(1) : id);
}

async function undo() {
  const { count, rows } = await send("undo", {});
  say(`Undone, for ${counted(count, "word")}`);
  await choose(rows[0]?.id ?? word?.id);
}

async function write() {
  say("Writing…");
  const { count, progress } = await ask("write", {});
  drawProgress(progress);
  say(`Wrote ${counted(count, "word")} to the XML`);
  await search();
  leaveForm();
}

function type(input) {
  input.focus();
  input.select();
}

const ON_WORD = {
  ArrowDown: () => move(1),
  j: () => move(1),
  ArrowUp: () => move(-1),
  k: () => move(-1),
  PageDown: () => move(PAGE_STEP),
  PageUp: () => move(-PAGE_STEP),
  " ": accept,
  ".": () => correct({ values: { eos: word.eos === "1" ? "0" : "1" } }, false, true),
  Enter: () => type(fields.pos),
  t: () => type(fields.pos),
  l: () => type(fields.lem),
  r: () => type(fields.reg),
  o: () => type(fields.spe),
  c: () => type(fields.comment),
  s: () => fields.splits.click(),
  "+": () => fields.joins.click(),
  y: (like) => rule(true, like),
  n: (like) => rule(false, like),
};
const ANYWHERE = {
  u: undo,
  v: () => showView(table.viewAfter()),
  "/": () => type($("#search").elements.spe),
  "?": () => $("#keys").showModal(),
};
const ENDS_TYPING = ["Enter", "Escape"];

// While the page waits for the server, keys are queued, letters meant for a field among them.
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.closest("dialog")) return;
  if (target.closest("button, a") && ["Enter", " "].includes(key)) return;
  if (target.form?.id === "search" && !ENDS_TYPING.includes(key)) return;
  const isBusy = document.body.ariaBusy === "true";
  const isTyping = key.length === 1 || key === "Backspace";
  const isCommand = ENDS_TYPING.includes(key) || (!target.matches("input") && (isTyping || key in ON_WORD));
  if (!isCommand && !(isBusy && isTyping)) return;
  event.preventDefault();
  // Holding a key down may move through the table, but must not accept words unread.
  if (event.repeat && (isBusy || !/^(Arrow|Page|[jk]$)/.test(key))) return;
  inTurn(() => (document.activeElement.matches("input, select") ? pressInForm(event) : press(event)));
}

function press({ key, code, shiftKey }) {
  const name = key.length === 1 ? key.toLowerCase() : key;
  // Shift changes the character on a number key, and differently in each layout, so the key's place is used.
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1];
  if (name in ANYWHERE) return ANYWHERE[name]();
  if (word && name in ON_WORD) return ON_WORD[name](shiftKey);
  return word && digit && take(digit - 1, shiftKey && key !== digit);
}

function pressInForm({ key, shiftKey }) {
  const isSearch = document.activeElement.form.id === "search";
  if (key === "Backspace") return document.execCommand("delete");
  if (key.length === 1) return document.execCommand("insertText", false, key);
  if (key === "Enter" && !isSearch) return save(shiftKey);
  if (!ENDS_TYPING.includes(key)) return;
  clearTimeout(searchTimer);
  leaveForm();
  return isSearch ? search() : choose(word.id);
}

function listen() {
  document.addEventListener("keydown", onKey);
  $("#search").oninput = () => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(acting(search), SEARCH_PAUSE);
  };
  $("#editor").onsubmit = (event) => {
    event.preventDefault();
    inTurn(() => save(false));
  };
  $("#save-like").onclick = acting(() => save(true));
  $("#accept").onclick = acting((event) => accept(event.shiftKey));
  $("#undo").onclick = acting(undo);
  $("#write").onclick = acting(write);
  $("#show-keys").onclick = ANYWHERE["?"];
  $("#sign-out").onclick = acting(() => ask("sign-out", {}).then(() => location.reload()));
  for (const button of $("#views").children) button.onclick = acting(() => showView(button.dataset.view));
  $("#words tbody").onclick = acting(({ target }) => target.closest("tr") && chooseByMouse(target.closest("tr").dataset.id));
  $("#scroller").onscroll = acting(table.extend);
  // Other people's work shows in the counts. A failure here is told when the person next does something.
  setInterval(() => document.hidden || ask("progress").then(drawProgress, () => {}), PROGRESS_PAUSE);
}

async function start() {
  review = await ask("review");
  const { user, works, has_accounts } = review;
  $("#user").textContent = has_accounts ? `${user.name} (${user.is_editor ? "editor" : "contributor"})` : "";
  $("#sign-out").hidden = !has_accounts;
  $("#write").hidden = !user.is_editor;
  $("#save").textContent = user.is_editor ? "Save" : "Suggest";
  const choice = $("#search").elements.work;
  choice.append(...works.map(({ n, id, title }) => element("option", { value: n }, `${id} ${title.slice(0, 60)}`)));
  choice.parentElement.hidden = works.length < 2;
  listen();
  drawProgress(await ask("progress"));
  await showView("queue");
}

$("#sign-in").oncancel = (event) => event.preventDefault();
$("#sign-in form").onsubmit = (event) => {
  event.preventDefault();
  ask("sign-in", Object.fromEntries(new FormData(event.target))).then(
    () => location.reload(),
    (error) => ($("#sign-in [role=alert]").textContent = error.message),
  );
};
inTurn(start);
