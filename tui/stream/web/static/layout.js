// Fits a board to its screen. Nobody scrolls a TV or an overlay, so what does not fit is made smaller, folded or left out.

const PAGE_SCALES = [1.3, 1.2, 1.1, 1, 0.94, 0.88, 0.82, 0.76, 0.7, 0.64];
const OVERLAY_SCALES = [1, 0.96];
const MOST_OVERLAY_ROWS = 60; // more than any source holds, so that a horde is not measured row by row
const CARD_SCALES = [1, 0.92, 0.84, 0.76, 0.68, 0.6, 0.5];
const CARD_SIZE = { width: 17, height: 5 }; // of a member of the party, in em
const OVERLAY_EVENTS = 4;
const FEWEST_PHONE_EVENTS = 3;
const MOST_NAME_LINES = 2;

const root = document.documentElement;
const upright = matchMedia("(max-aspect-ratio: 999/1000)");

function arrange(main) {
  const list = main.querySelector(".creatures");
  const events = main.querySelector(".events");
  list.classList.toggle("in-a-strip", root.dataset.layout != "page" || upright.matches);
  for (const name of main.querySelectorAll(".turn b")) name.classList.toggle("long", isTooLong(name));
  cutLongNames(main.querySelector(".turn"));
  if (root.dataset.layout != "page") {
    if (document.body.classList.contains("only-party")) fitParty(list);
    else fitOverlayOrder(list);
    const most = root.dataset.layout == "overlay" ? OVERLAY_EVENTS : Infinity;
    keepEvents(events, 1, (shown) => shown <= most && !overflows(events));
    events.classList.toggle("long", overflows(events));
  } else if (upright.matches) {
    cutLongNames(list);
    keepEvents(events, FEWEST_PHONE_EVENTS, () => !overflows(root));
  } else {
    fillScreen(list);
    keepEvents(events, 1, () => !overflows(events));
  }
}

function overflows(element) {
  return element.scrollHeight > element.clientHeight + 1;
}

// The largest type that fits wins, in one column or two. A crowd that fits in none scrolls with the turn.
function fillScreen(list) {
  search: for (const scale of PAGE_SCALES) {
    for (const columns of scale < 1 ? [1, 2] : [1]) {
      list.style.setProperty("--scale", scale);
      list.style.setProperty("--columns", columns);
      list.style.setProperty("--rows", Math.max(1, Math.ceil(list.children.length / columns)));
      list.classList.toggle("in-columns", columns > 1);
      if (!overflows(list)) break search;
    }
  }
  cutLongNames(list);
  const row = list.querySelector(".acting");
  if (row) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}

function fitOverlayOrder(list) {
  cutLongNames(list);
  if (overflows(list)) foldLikeFoes(list);
  for (const scale of OVERLAY_SCALES) {
    list.style.setProperty("--scale", scale);
    if (!overflows(list)) return;
  }
  dropRows(list);
}

// The party keeps its places whatever the order, and whatever befalls it: a card with much to say takes smaller type.
function fitParty(list) {
  const place = (row) => `${row.classList.contains("ally")} ${row.querySelector(".name").textContent}`;
  const cards = [...list.querySelectorAll(".pc, .ally")].sort((one, other) => place(one).localeCompare(place(other)));
  list.replaceChildren(...cards);
  if (!cards.length) return;

  const usual = parseFloat(getComputedStyle(list).fontSize);
  const grids = cards.map((_, index) => partyGrid(cards.length, cards.length - index, usual));
  const best = grids.reduce((one, other) => (other.type > one.type ? other : one));
  list.style.setProperty("--columns", best.columns);
  list.style.setProperty("--scale", best.type / usual);
  list.style.setProperty("--card-height", `${CARD_SIZE.height}em`);
  for (const card of cards) {
    for (const scale of CARD_SCALES) {
      card.style.setProperty("--card-scale", scale);
      if (!overflows(card)) break;
    }
  }
  cutLongNames(list);
}

function partyGrid(count, columns, usual) {
  const rows = Math.ceil(count / columns);
  const withGaps = CARD_SIZE.height + 0.2;
  return { columns, type: Math.min(usual, innerWidth / columns / CARD_SIZE.width, innerHeight / rows / withGaps) };
}

// The rows that are shown, in the order in which they are to act from now on.
function upcoming(list) {
  const rows = [...list.querySelectorAll(".creature:not([hidden])")];
  const acting = Math.max(0, rows.findIndex((row) => row.classList.contains("acting")));
  return [...rows.slice(acting), ...rows.slice(0, acting)];
}

// Copies whose rows say the same become one row, at the place of the one that acts soonest.
function foldLikeFoes(list) {
  const packs = new Map();
  for (const row of upcoming(list).filter((each) => each.matches(".foe:not(.acting, .next)"))) {
    const [name, state, conditions] = row.querySelectorAll(".name, .state, .conditions");
    const key = [name.dataset.kind, row.className, state.innerHTML, conditions.innerHTML].join("\n");
    packs.set(key, [...(packs.get(key) ?? []), row]);
  }
  for (const rows of packs.values()) {
    if (rows.length > 1) fold(rows);
  }
  cutLongNames(list);
}

function fold(rows) {
  const [first, ...others] = rows;
  const name = first.querySelector(".name");
  const letters = rows.map((row) => row.querySelector(".handle").textContent).filter((each) => /[A-Z]/.test(each));
  first.classList.add("pack");
  name.classList.remove("cut");
  name.textContent = `${name.dataset.kind} ×${rows.length}`;
  if (letters.length > 1) name.after(element("span", "handles", inRanges(letters)));
  for (const row of others) row.hidden = true;
  first.dataset.count = rows.length;
}

// Gives "C E–H".
function inRanges(letters) {
  const spelt = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => (letters.includes(letter) ? letter : " "));
  const runs = spelt.join("").trim().split(/ +/);
  return runs.map((run) => (run.length > 2 ? `${run[0]}–${run.at(-1)}` : [...run].join(" "))).join(" ");
}

// The dead go first, then copies, then other foes, then friends: of each, those whose turn is furthest off.
// Whoever acts stays.
function dropRows(list) {
  const rows = upcoming(list).filter((row) => !row.matches(".acting")).reverse();
  rows.sort((one, other) => worth(one) - worth(other));
  const more = list.appendChild(element("li", "more", ""));
  let dropped = 0;
  while (rows.length > MOST_OVERLAY_ROWS || (rows.length && overflows(list))) {
    const row = rows.shift();
    row.hidden = true;
    dropped += Number(row.dataset.count ?? 1);
    more.textContent = `+${dropped}`;
  }
}

function worth(row) {
  const name = row.querySelector(".name");
  if (row.matches(".next")) return 4;
  if (row.matches(".dead")) return 0;
  if (row.matches(".foe")) return name.textContent == name.dataset.kind ? 2 : 1;
  return 3;
}

// What has just happened is kept first, a critical, a fall or a death above all. Then come the newest of the others.
function keepEvents(list, fewest, doesFit) {
  const events = [...list.children];
  const urgency = (event) => event.matches(".fresh") + event.matches(".fresh.moment");
  events.sort((one, other) => urgency(other) - urgency(one));
  for (const event of events) event.hidden = true;
  let shown = 0;
  for (const event of events) {
    event.hidden = false;
    if (shown < fewest || doesFit(shown + 1)) {
      shown++;
      continue;
    }
    event.hidden = true;
    if (!event.matches(".fresh")) return;
  }
}

function isTooLong(name) {
  const tallest = (MOST_NAME_LINES + 0.5) * parseFloat(getComputedStyle(name).lineHeight);
  return name.scrollWidth > name.clientWidth + 1 || name.clientHeight > tallest;
}

function cutLongNames(within) {
  for (const name of [...within.querySelectorAll("[data-kind]:not(.cut)")].filter(isTooLong)) {
    const kind = name.dataset.kind;
    name.replaceChildren(element("span", "", kind), element("span", "", name.textContent.slice(kind.length)));
    name.classList.add("cut");
  }
}

function element(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}
