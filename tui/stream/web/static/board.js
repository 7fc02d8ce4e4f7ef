// Swaps in each board that the server sends.

let html = document.querySelector("main").outerHTML;

function show(board) {
  if (board == html) return;
  const turnBefore = document.querySelector(".now")?.textContent;
  html = board;
  const main = draw();
  document.title = main.querySelector(".title").textContent || "Estocade";
  if (main.querySelector(".now")?.textContent != turnBefore) followTurn();
}

// Fitting changes the board, so each fit starts from a new copy. Nothing moves until it has been measured.
function draw() {
  const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  document.querySelector("main").replaceWith(main);
  arrange(main);
  for (const banner of main.querySelectorAll(".critical, .fall, .death, .handle")) matchInkToGround(banner);
  main.classList.add("arranged");
  return main;
}

function followTurn() {
  if (root.dataset.layout == "page") document.querySelector(".acting")?.scrollIntoView({ block: "nearest" });
}

function isDark(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g);
  return colour.startsWith("rgb") && 0.3 * red + 0.6 * green + 0.1 * blue < 128;
}

// A sheet that sets only a dark ink and a pale card also needs the light look's other colours.
function matchLookToInk() {
  if (isDark(getComputedStyle(document.body).color)) root.dataset.look = "light";
}

// A GM's sheet may give a banner or a badge any ground, or none.
function matchInkToGround(banner) {
  const ground = getComputedStyle(banner).backgroundColor;
  let ink = isDark(ground) ? "--pale-ink" : "--dark-ink";
  if (ground.endsWith(", 0)") && ground.startsWith("rgba")) ink = "--ink";
  banner.style.setProperty("--banner-ink", `var(${ink})`);
}

addEventListener("resize", () => {
  html = html.replace(/(<li class="event [a-z ]*) fresh"/g, '$1"'); // or they would arrive a second time
  draw();
});

matchLookToInk();
draw();
followTurn();
stayConnected("");
