// What every part of the page needs: elements, the server, and the message line.

export const $ = (selector) => document.querySelector(selector);

// Children are nodes or text, never markup, so that the words of a book cannot become HTML.
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function say(text, isError = false) {
  $("#message").textContent = text;
  $("#message").className = isError ? "error" : "";
}

export async function ask(path, body) {
  const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && posting).catch(() => {
    throw new Error("The server does not answer, so that was not saved. Is adorner review still running?");
  });
  const answer = await response.json();
  if (response.status === 401 && !$("#sign-in").open) $("#sign-in").showModal();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

let queue = Promise.resolve();
let waiting = 0;
let failures = 0;

// Actions run one after another, so that quick typing never acts on a word that is still loading. Those typed
// ahead of one that fails are dropped, since they were meant for the words after it.
export function inTurn(action) {
  const failuresWhenAsked = failures;
  document.body.ariaBusy = String(++waiting > 0);
  queue = queue
    .then(() => failures === failuresWhenAsked && action())
    .catch((error) => {
      failures += 1;
      say(error.message, true);
    })
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
}
