// The buttons, the pointer, the keys, and the address that remembers the frame and the view.

let playing = 0;
// Where the pointer is in the window, while it is over the level.
let pointer = null;

// Whether the held cell was chosen as the player's, so that the view goes on following.
let heldAtPlayer = false;
// Where the player was when the view last followed.
let followed = null;

// The place that the view follows, if any. A player who waits for the machine is not worth a look.
function toFollow() {
  const { seen } = frames[frame];
  if (!$("follow").checked || (held && !heldAtPlayer) || cellAt(seen) < 0) return null;
  return isWithin(seen, data.home) || `${seen}` !== `${frames[0].seen}` ? seen : null;
}

function followPlayer() {
  const place = toFollow();
  if (place && `${place}` !== followed) reveal(place);
  followed = place && `${place}`;
}

function goTo(target) {
  seek(target);
  $("scrub").value = frame;
  if (document.activeElement !== $("frame")) $("frame").value = frame;
  followPlayer();
  showLabels();
  draw();
  describeFrame();
  describeCell();
  remember();
}

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  $("play").textContent = "Play";
}

function toggle() {
  if (playing) return pause();
  if (frame === lastFrame) goTo(0);
  $("play").textContent = "Pause";
  let [then, due] = [performance.now(), 0];
  playing = requestAnimationFrame(function tick(now) {
    due += Math.max(0, Math.min(now - then, 250)) / 1000 * $("speed").value;
    then = now;
    if (due >= 1) goTo(frame + Math.floor(due));
    due %= 1;
    if (frame === lastFrame) pause(); else playing = requestAnimationFrame(tick);
  });
}

function stopAt(target) {
  pause();
  goTo(target);
}

function choose(cell, holds) {
  [chosen, held, heldAtPlayer] = [cell, holds && cell >= 0, false];
  describeCell();
  remember();
}

function hold(cell) {
  if (cell < 0) return;
  choose(cell, true);
  reveal(placeAt(cell));
}

function holdPlayer() {
  hold(cellAt(frames[frame].seen));
  heldAtPlayer = held;
}

const cellUnder = (spot) => spot ? cellAt(toLevel(spot).map(Math.floor)) : -1;

function point() {
  if (!held && pointer && cellUnder(pointer) !== chosen) choose(cellUnder(pointer), false);
}

// The first press holds the cell that is described, or else the one in the middle of the view.
function moveCell(dx, dy) {
  if (chosen < 0) return hold(Math.max(0, cellUnder(middle())));
  const within = (n, length) => Math.max(0, Math.min(length - 1, n));
  hold(within(Math.floor(chosen / width) + dy, height) * width + within(chosen % width + dx, width));
}

function toChange(forwards) {
  if (chosen < 0) return;
  const last = latest[chosen];
  const earlier = changes.frame[last] < frame ? last : changes.previous[last];
  const index = forwards ? changes.next[last] || -1 : earlier;
  choose(chosen, true);
  if (index >= 0) stopAt(changes.frame[index]);
}

function toCause() {
  if (chosen < 0) return;
  const index = latest[chosen];
  const cells = causesOf(index).map(({ place }) => cellAt(place));
  hold(cells.find((cell) => cell >= 0 && cell !== chosen) ?? chosen);
  if (changes.frame[index] > 0) stopAt(changes.frame[index]);
}

function toWrong(forwards) {
  const all = [...wrong.keys()];
  const at = held ? all.indexOf(chosen) : -1;
  const cell = all.at(forwards ? (at + 1) % all.length : Math.max(at, 0) - 1);
  if (cell === undefined) return;
  hold(cell);
  stopAt(wrong.get(cell).since);
}

// The point under `spot` stays where it is. Without one, the player comes to the middle if the view
// is following, or else the held cell.
function zoomBy(factor, spot) {
  const player = toFollow();
  const place = player && isInView(player) ? player : held && placeAt(chosen);
  show(place && !spot ? place.map((n) => n + 0.5) : toLevel(spot ?? middle()), zoom * factor, spot);
  followed = null;
  point();
  remember();
}

function fitTo(rect) {
  fit(rect);
  point();
  remember();
}

function changeSpeed(by) {
  const speed = $("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
}

// Browsers limit how often the address may change.
let remembering = 0;
function remember() {
  remembering ||= setTimeout(() => {
    remembering = 0;
    const state = { frame, view: [...toLevel(middle()), zoom].map((n) => n.toFixed(2)) };
    if (held) state.cell = placeAt(chosen);
    history.replaceState(null, "", `#${Object.entries(state).map((pair) => pair.join("=")).join("&")}`);
  }, 350);
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  const read = (key, count) => {
    const values = state.get(key)?.split(",").map(Number);
    return values?.length === count && values.every(Number.isFinite) ? values : null;
  };
  choose(cellAt(read("cell", 2)?.map(Math.floor)), true);
  stopAt(Math.floor(read("frame", 1)?.[0] ?? 0));
  const seen = read("view", 3);
  if (seen) show(seen.slice(0, 2), seen[2]); else fit(data.home);
}

$("play").onclick = toggle;
$("back").onclick = () => stopAt(frame - 1);
$("forth").onclick = () => stopAt(frame + 1);
$("scrub").oninput = () => stopAt(+$("scrub").value);
$("frame").oninput = () => { if ($("frame").value) stopAt(Math.floor($("frame").value)); };
// The frame that Esc returns to.
let frameBefore = 0;
$("frame").onfocus = () => { pause(); frameBefore = frame; };
$("frame").onblur = () => { $("frame").value = frame; };
$("zoom-in").onclick = () => zoomBy(1.5);
$("zoom-out").onclick = () => zoomBy(1 / 1.5);
$("fit").onclick = () => fitTo(data.home);
$("fit-all").onclick = () => fitTo(data.area);
$("follow").onchange = () => { followed = null; followPlayer(); };
$("labels").onchange = () => { $("regions").hidden = !$("labels").checked; placeLabels(); };
$("numbers").onchange = draw;
$("next-wrong").onclick = (event) => toWrong(!event.shiftKey);

// During play a link is replaced before its click ends, so the pointer follows it on the way down.
function follow(event) {
  const target = event.target.closest("a")?.dataset;
  if (!target) return;
  event.preventDefault();
  if (event.type === "click" ? event.detail > 0 : event.button !== 0) return;
  if (target.cell) hold(+target.cell);
  stopAt(+target.frame);
}
for (const type of ["pointerdown", "click"]) document.querySelector("aside").addEventListener(type, follow);

let drag = null;
$("field").onpointerdown = (event) => {
  if (event.button !== 0) return;
  drag = { x: event.clientX, y: event.clientY, left: view.scrollLeft, top: view.scrollTop };
  $("field").setPointerCapture(event.pointerId);
};
$("field").onpointermove = (event) => {
  pointer = [event.clientX, event.clientY];
  const [dx, dy] = drag ? [event.clientX - drag.x, event.clientY - drag.y] : [0, 0];
  if (drag && (drag.hasMoved ||= Math.hypot(dx, dy) > 4)) view.scrollTo(drag.left - dx, drag.top - dy);
  point();
};
$("field").onpointerup = (event) => {
  const cell = cellUnder([event.clientX, event.clientY]);
  if (drag && !drag.hasMoved) choose(cell, !held || cell !== chosen);
  drag = null;
};
$("field").onpointerleave = $("field").onpointercancel = () => { pointer = drag = null; };
view.onscroll = () => { point(); remember(); };
view.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? 1.2 : 1 / 1.2, [event.clientX, event.clientY]);
}, { passive: false });

// Each row has the keys as the page shows them, what they do, and the action of each key. An
// action is given 10 with Shift, and otherwise 1.
const fourWays = ([up, west, down, east], move) => ({
  [up]: (n) => move(0, -n), [west]: (n) => move(-n, 0), [down]: (n) => move(0, n), [east]: (n) => move(n, 0),
});
const KEYS = [
  ["Space", "play", { " ": toggle }],
  ["← →", "step", { arrowleft: (n) => stopAt(frame - n), arrowright: (n) => stopAt(frame + n) }],
  ["Home End", "first, last", { home: () => stopAt(0), end: () => stopAt(lastFrame) }],
  ["G", "go to frame", { g: () => { $("frame").focus(); $("frame").select(); } }],
  [", .", "speed", { ",": () => changeSpeed(-1), ".": () => changeSpeed(1) }],
  ["W A S D", "choose a cell", fourWays("wasd", moveCell)],
  ["H", "the player's cell", { h: holdPlayer }],
  ["Esc", "let go", { escape: () => choose(cellUnder(pointer), false) }],
  ["P N", "previous, next change", { p: () => toChange(false), n: () => toChange(true) }],
  ["C", "cause", { c: toCause }],
  ...wrong.size ? [["X", "next wrong cell", { x: (n) => toWrong(n === 1) }]] : [],
  ["I J K L", "pan", fourWays("ijkl", (dx, dy) => view.scrollBy(60 * dx, 60 * dy))],
  ["+ −", "zoom", { "+": $("zoom-in").onclick, "=": $("zoom-in").onclick, "-": $("zoom-out").onclick }],
  ["F", "fit", { f: $("fit").onclick }],
  ["O", "fit all", { o: $("fit-all").onclick }],
  ["M", "follow", { m: () => $("follow").click() }],
  ["B", "labels", { b: () => $("labels").click() }],
  ["U", "CE numbers", { u: () => $("numbers").click() }],
  ["Shift", "ten at a time", {}],
];
const actions = new Map(KEYS.flatMap((row) => Object.entries(row[2])));
for (const [keys, words] of KEYS) {
  const entry = add($("keys"), "span");
  add(entry, "kbd", keys);
  entry.append(` ${words}`);
}
const TAKES_SPACE = "button, select, [type=checkbox]";
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === $("frame")) {
    if (!["Enter", "Escape", " "].includes(event.key)) return;
    if (event.key === "Escape") stopAt(frameBefore);
    $("frame").blur();
    if (event.key !== " ") return;
  }
  if (event.key === " " && event.target.matches(TAKES_SPACE)) return;
  const action = actions.get(event.key.toLowerCase());
  if (!action) return;
  event.preventDefault();
  action(event.shiftKey ? 10 : 1);
};
// A control that the pointer has worked lets go of the focus, so that Space plays again.
let byPointer = false;
document.onpointerdown = () => { byPointer = true; };
document.addEventListener("keydown", () => { byPointer = false; }, true);
document.onclick = ({ target }) => { if (byPointer && target.matches("button, [type=checkbox]")) target.blur(); };

$("scrub").max = $("frame").max = $("last").textContent = lastFrame;
$("numbers").checked = data.numbers;
history.scrollRestoration = "manual";
window.onhashchange = restore;
restore();
