// The chosen word: its passage, its other readings, its edits, and the form that corrects it.

import { $, counted, element } from "./page.js";

const LABELS = ["spe", "reg", "lem", "pos"];
const NAMES = { pos: "tag", lem: "lemma", reg: "standard", spe: "spelling" };
export const fields = $("#editor").elements;

const meaning = (tag, tags) => tag.split(/[| ]/).map((part) => tags[part]).filter(Boolean).join(" + ");

// Given the word as it stands, tell only how the edit differs from it.
export function describe(edit, word = {}) {
  const differs = (name) => name in edit.values && edit.values[name] !== word[name];
  const values = Object.keys(NAMES).map((name) => differs(name) && `${NAMES[name]} “${edit.values[name]}”`);
  const end = { 0: "no sentence end", 1: "sentence end" }[edit.values.eos];
  return [edit.action, ...values, end].filter(Boolean).join(", ") || "as it is";
}

function drawPassage(word, choose) {
  const blocks = [];
  let block;
  for (const token of word.passage) {
    if (token.block !== block) blocks.push(element("p", { className: token.stream ? "aside" : token.element }));
    else if (token.starts_line) blocks.at(-1).append(element("br"));
    block = token.block;
    const properties = { className: token.id === word.id ? "chosen" : "", onclick: () => choose(token.id) };
    blocks.at(-1).append(element("span", properties, token.spe), token.space_after ? " " : "");
  }
  const passage = $("#passage");
  passage.replaceChildren(...blocks);
  passage.scrollTop = passage.querySelector(".chosen").offsetTop - passage.clientHeight / 2 + 10;
}

function drawReadings(word, tags, take) {
  const items = word.readings.map((reading, index) => {
    const origin = reading.is_runner_up ? "runner-up" : `${reading.count.toLocaleString("en")}× here`;
    const properties = { onclick: (event) => take(index, event.shiftKey) };
    const parts = [element("b", {}, reading.pos), `${reading.reg} · ${reading.lem}`, element("small", {}, origin)];
    parts.push(element("span", { className: "gloss" }, meaning(reading.pos, tags)));
    return element("li", {}, element("button", properties, element("kbd", {}, index + 1), ...parts));
  });
  $("#readings").hidden = !items.length;
  $("#readings small").textContent = word.like > 1 ? `with Shift, for all ${counted(word.like, "like case")}` : "";
  $("#readings ol").replaceChildren(...items);
}

function drawEdits(word, rule) {
  const items = word.edits.map((edit) => {
    const button = (text, approve) =>
      element("button", { onclick: (event) => rule(approve, event.shiftKey, edit.n) }, text);
    const buttons = rule && edit.state === "suggested" ? [button("Approve", true), button("Reject", false)] : [];
    const when = new Date(edit.when).toLocaleString();
    const state = element("span", { className: "state", title: when }, `${edit.who} · ${edit.state}`);
    const asked = describe(edit, edit.state === "suggested" ? word : {});
    const lines = [asked, element("i", {}, edit.comment)].map((text) => element("p", {}, text));
    const foot = element("div", { className: "actions" }, state, element("span", {}, ...buttons));
    return element("li", { className: edit.state }, ...lines, foot);
  });
  $("#edits").hidden = !items.length;
  $("#edits h3").textContent = word.status === "conflict" ? "Edits that conflict" : "Edits";
  $("#edits ol").replaceChildren(...items);
}

export function drawWord(word, tags, { choose, take, rule }) {
  $("#panel").hidden = false;
  $("#word").textContent = word.tok;
  $("#source").textContent = [word.page.replace(/^\w+$/, "p. $&"), `<${word.element}>`, word.work].filter(Boolean).join(" · ");
  $("#source").title = word.id;
  if ($("#tags").dataset.tagset !== word.tagset) {
    $("#tags").dataset.tagset = word.tagset;
    $("#tags").replaceChildren(...Object.entries(tags).map(([value, label]) => element("option", { value, label })));
  }
  drawPassage(word, choose);
  drawReadings(word, tags, take);
  drawEdits(word, rule);
  fields.splits.checked = fields.joins.checked = false;
  fields.splits.onchange = fields.joins.onchange = (event) => divide(word, event.target);
  fields.pos.oninput = () => ($("#meaning").textContent = meaning(fields.pos.value, tags));
  fields.comment.value = "";
  $("#save-like").hidden = word.like < 2;
  $("#save-like").textContent = `All ${counted(word.like, "like case")}`;
  fill(word);
}

function fill(word) {
  const isDivided = fields.splits.checked || fields.joins.checked;
  for (const name of LABELS) Object.assign(fields[name], { value: isDivided ? "" : word[name], placeholder: isDivided ? "optional" : "" });
  fields.spe.disabled = !word.has_spe;
  fields.eos.checked = word.eos === "1" && !fields.joins.checked;
  fields.joins.disabled = !word.following.length;
  fields.split.value = word.tok.replace(/[|+^]/g, "");
  $("#parts").hidden = !fields.splits.checked;
  $("#fault").textContent = "";
  fields.pos.oninput();
}

// The old labels do not fit a word that is divided anew. The model supplies any that are left empty.
function divide(word, box) {
  (box === fields.splits ? fields.joins : fields.splits).checked = false;
  fill(word);
  if (fields.splits.checked) {
    $("#meaning").textContent = "Put a space at each cut, and between the parts’ labels.";
    fields.split.focus();
  } else if (fields.joins.checked) {
    $("#meaning").textContent = `The whole is “${word.tok}${word.touches_next ? "" : " "}${word.following[0]}”.`;
    fields.pos.focus();
  }
}

// What the form asks for: the values that differ from the word's, or if nothing was typed, that it is right.
export function typed(word) {
  const isDivided = fields.splits.checked || fields.joins.checked;
  const now = Object.fromEntries(LABELS.map((name) => [name, fields[name].value.trim()]));
  const values = Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== (isDivided ? "" : word[name])));
  if (fields.eos.checked !== (word.eos === "1" && !fields.joins.checked)) values.eos = fields.eos.checked ? "1" : "0";
  return {
    values: Object.keys(values).length || isDivided || fields.comment.value.trim() ? values : readingOf(word),
    split: fields.splits.checked ? fields.split.value : "",
    join: Number(fields.joins.checked),
    comment: fields.comment.value,
  };
}

export const readingOf = ({ reg, lem, pos }) => ({ reg, lem, pos });
