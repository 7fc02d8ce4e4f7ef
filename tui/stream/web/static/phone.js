// A player's seat: it shows what the server sends without losing what is being typed, and sends each tap once.

const SETTLE_MS = 400; // a card that has just appeared under a thumb was not what the thumb meant
const ANSWER_MS = 8000;
const GIVE_UP_MS = 30000;
const RECEIPT_MS = 5000;
const NUMBERS = ["total", "change"];

const seat = document.querySelector("#seat");
const receipt = document.querySelector("#receipt");
const sources = new Map([...seat.children].map((card) => [card.id, card.outerHTML]));
const arrivals = new Map();
let isSending = false;
let fading;

// Showing.

function show(update) {
  const cards = [...new DOMParser().parseFromString(update, "text/html").querySelector("#seat").children];
  const ids = cards.map((card) => card.id);
  for (const old of [...seat.children].filter((each) => !ids.includes(each.id))) old.remove();
  cards.forEach((card, index) => place(card, seat.children[index]));
}

function place(card, next) {
  const old = document.getElementById(card.id);
  const source = card.outerHTML;
  if (old && sources.get(card.id) == source) return;
  sources.set(card.id, source);
  if (old) {
    const focused = old.contains(document.activeElement) && keyOf(document.activeElement);
    old.replaceWith(card);
    card.open = old.open;
    if (card.matches("form")) carryOver(old, card, focused);
    return;
  }
  seat.insertBefore(card, next);
  arrivals.set(card.id, Date.now());
  if (card.matches(".call")) callThePlayer();
}

function keyOf(field) {
  const offer = field.closest(".offer")?.querySelector("input").value;
  return [offer, field.name, field.dataset.rank, field.type == "checkbox" && field.value].join("\n");
}

function carryOver(old, form, focused) {
  const before = new Map([...old.elements].map((field) => [keyOf(field), field]));
  const fields = [...form.querySelectorAll("input, select")];
  for (const field of fields.filter((each) => before.has(keyOf(each)))) {
    const { checked, value } = before.get(keyOf(field));
    Object.assign(field, { checked, value });
  }
  showTheChoice(form);
  fields.find((field) => keyOf(field) == focused)?.focus({ preventScroll: true });
}

// Once something is chosen, the other offers make way for its targets.
function showTheChoice(form) {
  if (!form.matches(".propose")) return;
  const chosen = form.querySelector("[name=offer]:checked");
  form.classList.toggle("chosen", !!chosen);
  form.querySelector(".targets").disabled = chosen?.dataset.aims != "1";
  for (const each of form.querySelectorAll(".offers, .offer")) each.hidden = !!chosen && !each.contains(chosen);
  for (const extras of form.querySelectorAll(".extras")) extras.disabled = !extras.parentElement.contains(chosen);
}

function callThePlayer() {
  if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.([200, 100, 200]);
  if (!document.activeElement.matches("[type=number]")) scrollTo(0, 0);
}

function tell(message, tone) {
  clearTimeout(fading);
  Object.assign(receipt, { textContent: message, className: tone });
  if (tone != "sending") fading = setTimeout(() => tell("", "sending"), RECEIPT_MS);
}

// Sending.

function fieldsOf(form, button) {
  const data = new FormData(form);
  if (button.name) data.set(button.name, button.value);
  const fields = JSON.parse(form.dataset.fields);
  for (const [name, value] of data) {
    if (name == "targets") fields.targets = data.getAll(name);
    else if (name == "numbers") fields.numbers = data.getAll(name).filter(Boolean).map(Number);
    else if (name == "rolled") Object.assign(fields, button.dataset.rolled && { [button.dataset.rolled]: +value });
    else if (value != "") fields[name] = NUMBERS.includes(name) ? Number(value) : value;
  }
  return fields;
}

// The mark lets the fight know a tap that it has already played, when only the answer was lost.
function newMark() {
  return [...crypto.getRandomValues(new Uint8Array(10))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Gives nothing if the tap must be sent again.
async function post(route, body) {
  const aborting = new AbortController();
  setTimeout(() => aborting.abort(), ANSWER_MS);
  const headers = { "Content-Type": "application/json" };
  try {
    // With no referrer at all, some browsers would not say which site is posting.
    const request = { method: "POST", headers, body, signal: aborting.signal, referrerPolicy: "strict-origin" };
    const response = await fetch(`${location.pathname}/${route}`, request);
    const text = await response.text();
    const message = response.headers.get("Content-Type").includes("json") ? JSON.parse(text).message : text;
    if (response.status != 429 && response.status <= 500) return { message, isDone: response.ok };
    tell(message, "sending");
  } catch {
    tell(receipt.dataset.sending, "sending");
  }
}

async function send(form, button) {
  const body = JSON.stringify({ ...fieldsOf(form, button), tap: newMark() });
  const began = Date.now();
  while (Date.now() - began < GIVE_UP_MS) {
    const answer = await post(button.dataset.do ?? form.dataset.do, body);
    if (answer?.isDone && form.matches(".propose")) {
      document.getElementById(form.id)?.reset();
      scrollTo(0, 0);
    }
    if (answer) return tell(answer.message, answer.isDone ? "done" : "refused");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  tell(receipt.dataset.unsure, "refused");
}

seat.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (isSending || Date.now() - arrivals.get(form.id) < SETTLE_MS) return;
  isSending = true;
  seat.setAttribute("aria-busy", true);
  await send(form, event.submitter ?? form.querySelector("button:not([type=reset])"));
  seat.removeAttribute("aria-busy");
  isSending = false;
});
seat.addEventListener("change", (event) => {
  showTheChoice(event.target.form);
  if (event.target.name == "offer") event.target.form.scrollIntoView({ block: "nearest" });
});
seat.addEventListener("reset", (event) => setTimeout(showTheChoice, 0, event.target));

stayConnected(`${location.pathname}/`);
