// Hands each update from the server to the page's `show`, and finds the server again when it is lost.
"use strict";

const RETRY_MS = 1000;
const SILENCE_MS = 8000; // the server beats every 3 s; a frozen server or a dropped tunnel reports no error
const ASLEEP_MS = 4000;

let feed = ""; // the folder of this page's `events` and `socket`
let lastHeard = Date.now();
let lastTried = 0;
let stream, socket;

function stayConnected(folder) {
  feed = folder;
  for (const waking of ["visibilitychange", "resume"]) {
    document.addEventListener(waking, () => document.hidden || keepWatch(ASLEEP_MS));
  }
  addEventListener("online", connect);
  setInterval(() => keepWatch(SILENCE_MS), RETRY_MS);
  connect();
}

// A browser allows a site six streams in all its tabs, but hundreds of sockets. A proxy may not carry a socket.
// So both are opened, and the stream is closed once the socket speaks.
function connect() {
  disconnect();
  lastTried = Date.now();
  stream = new EventSource(`${feed}events`);
  stream.onmessage = (event) => hear(event.data);
  stream.addEventListener("beat", () => hear(""));
  stream.onerror = lose;

  socket = new WebSocket(new URL(`${feed}socket`, location.href.replace(/^http/, "ws")));
  socket.onmessage = (event) => {
    stream.close();
    socket.onclose = lose;
    hear(event.data);
  };
}

function disconnect() {
  if (!stream) return;
  socket.onclose = socket.onmessage = null;
  socket.close();
  stream.close(); // its own retries would stop for good at the first answer that is not a stream
  stream = socket = null;
}

function lose() {
  disconnect();
  markStale(true);
}

// An empty message is only a sign of life.
function hear(update) {
  lastHeard = Date.now();
  markStale(false);
  if (update) show(update);
}

function markStale(isStale) {
  document.querySelector(".offline").hidden = !isStale;
  document.body.classList.toggle("stale", isStale);
}

// It goes by the clock, since timers stand still while a phone sleeps.
function keepWatch(patience) {
  const now = Date.now();
  if (now - lastHeard > patience) markStale(true);
  if (!stream || now - Math.max(lastHeard, lastTried) > patience) connect();
}
