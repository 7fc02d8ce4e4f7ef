// Swaps in each board that the server sends, and finds the server again when it is lost.
"use strict";

const RETRY_MS = 1000;
const SILENCE_MS = 40000; // the server beats every 15 s, and a dropped tunnel or a sleeping phone reports no error
const SCALES = [1, 0.94, 0.88, 0.82, 0.76, 0.7];
const offline = document.querySelector(".offline");
let source, timer;

function connect() {
  source?.close();
  source = new EventSource("events");
  source.onmessage = (event) => {
    heard();
    show(event.data);
  };
  source.addEventListener("beat", heard);
  source.onerror = () => {
    source.close(); // the browser's own retries stop for good at the first answer that is not a stream
    offline.hidden = false;
    connectIn(RETRY_MS);
  };
  connectIn(SILENCE_MS);
}

function connectIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

function heard() {
  offline.hidden = true;
  connectIn(SILENCE_MS);
}

function show(html) {
  const old = document.querySelector("main");
  const board = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  const scrolled = old.querySelector(".creatures").scrollTop;
  markFreshEvents(old, board);
  old.replaceWith(board);
  document.title = board.querySelector(".title").textContent || "Estocade";
  arrange(scrolled);
}

// Events come newest first, so the fresh ones are those above where the old list starts again.
function markFreshEvents(old, board) {
  const before = [...old.querySelectorAll(".event")].map((event) => event.textContent);
  const events = [...board.querySelectorAll(".event")];
  const startsAgainAt = (start) => events.slice(start).every((event, index) => event.textContent === before[index]);
  for (let index = 0; !startsAgainAt(index); index++) events[index].classList.add("fresh");
}

// Nobody scrolls a TV: the order shrinks to fit, and past that it follows the turn. On a phone it never overflows.
function arrange(scrolled = 0) {
  const list = document.querySelector(".creatures");
  const row = list.querySelector(".acting");
  list.style.setProperty("--half", Math.ceil(list.children.length / 2));
  for (const scale of SCALES) {
    list.style.setProperty("--scale", scale);
    if (list.scrollHeight <= list.clientHeight) break;
  }
  list.scrollTop = row ? row.offsetTop - (list.clientHeight - row.offsetHeight) / 2 : scrolled;
}

addEventListener("resize", () => arrange());
arrange();
connect();
