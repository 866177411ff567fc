"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const [left, top_, width, height] = data.area;
const SIDE = 16;
const MARKS = {
  read: ["read head", "#4fd0f0"],
  write: ["write head", "#f2cd30"],
  spawner: ["spawner", "#e85aa8"],
};

// The recording. recording.rs describes its form.

function reader(text) {
  const digits = new Uint8Array(128);
  [..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-"]
    .forEach((letter, digit) => { digits[letter.charCodeAt(0)] = digit; });
  let at = 0;
  return {
    done: () => at >= text.length,
    next() {
      for (let number = 0, unit = 1; ; unit *= 32) {
        const digit = digits[text.charCodeAt(at++)];
        number += (digit & 31) * unit;
        if (!(digit & 32)) return number;
      }
    },
  };
}

function numbers(text) {
  const all = [];
  for (const input = reader(text); !input.done(); ) all.push(input.next());
  return all;
}

const placeOf = (code) => code ? [(code - 1) % 128, Math.floor((code - 1) / 128)] : null;
function cellAt(place) {
  if (!place) return -1;
  const [x, y] = [place[0] - left, place[1] - top_];
  return x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;
}

const column = (Type) => new Type(data.changeCount);
const changes = {
  cell: column(Uint16Array), element: column(Uint16Array), value: column(Uint16Array),
  cause: column(Uint32Array), frame: column(Uint32Array), previous: column(Int32Array),
};
const frames = [];
// Each cell's last change up to the frame that is shown.
const latest = new Int32Array(width * height).fill(-1);
for (let input = reader(data.frames), index = 0; !input.done(); ) {
  const [player, gems, count] = [placeOf(input.next()), input.next(), input.next()];
  for (let end = index + count, cell = 0; index < end; index++) {
    changes.cell[index] = cell += input.next();
    changes.element[index] = input.next();
    changes.value[index] = input.next();
    changes.cause[index] = input.next();
    changes.frame[index] = frames.length;
    changes.previous[index] = latest[cell];
    latest[cell] = index;
  }
  frames.push({ player, gems, end: index });
}
const causes = numbers(data.causes);
const wrong = new Map(data.wrong.map(([x, y, since, expected]) => [cellAt([x, y]), { since, expected }]));
wrong.delete(-1);
const lastFrame = frames.length - 1;
let frame = lastFrame;

// The picture. Only cells that look different are drawn again.

const context = Object.assign($("field"), { width: width * SIDE, height: height * SIDE })
  .getContext("2d", { willReadFrequently: true });
const image = context.createImageData(width * SIDE, height * SIDE);
const pixels = new Uint32Array(image.data.buffer);
const drawn = new Int32Array(width * height).fill(-1);
const tiles = new Map();

function tile(look) {
  if (tiles.has(look)) return tiles.get(look);
  const element = data.elements[look >> 2];
  const bytes = new Uint8Array(SIDE * SIDE * 4).fill(255);
  const border = look & 2 ? "#ff2030" : MARKS[element.mark]?.[1];
  const rgb = border && [1, 3, 5].map((at) => parseInt(border.substr(at, 2), 16));
  numbers((look & 1 && element.numbered) || element.tile).forEach((colour, at) => {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
    const crossed = look & 2 && (x === y || x + y === SIDE - 1);
    const marked = rgb && (crossed || Math.min(x, y) < 2 || Math.max(x, y) >= SIDE - 2);
    bytes.set(marked ? rgb : data.palette.slice(3 * colour, 3 * colour + 3), 4 * at);
  });
  tiles.set(look, new Uint32Array(bytes.buffer));
  return tiles.get(look);
}

function draw() {
  const player = cellAt(frames[frame].player);
  const numbered = $("numbers").checked ? 1 : 0;
  let [x0, y0, x1, y1] = [width, height, -1, -1];
  for (let cell = 0; cell < drawn.length; cell++) {
    const element = cell === player ? data.player : changes.element[latest[cell]];
    const look = element << 2 | (wrong.size && wrong.get(cell)?.since <= frame ? 2 : 0) | numbered;
    if (drawn[cell] === look) continue;
    drawn[cell] = look;
    const [x, y, source] = [cell % width, Math.floor(cell / width), tile(look)];
    for (let row = 0, from = 0; row < SIDE; row++) {
      let to = ((y * SIDE + row) * width + x) * SIDE;
      for (const end = from + SIDE; from < end; ) pixels[to++] = source[from++];
    }
    [x0, y0, x1, y1] = [Math.min(x0, x), Math.min(y0, y), Math.max(x1, x), Math.max(y1, y)];
  }
  if (x1 < 0) return;
  context.putImageData(image, 0, 0, x0 * SIDE, y0 * SIDE, (x1 - x0 + 1) * SIDE, (y1 - y0 + 1) * SIDE);
}

function seek(target) {
  target = Math.max(0, Math.min(lastFrame, target));
  const [from, to] = [frames[frame].end, frames[target].end];
  for (let index = from; index < to; index++) latest[changes.cell[index]] = index;
  for (let index = from - 1; index >= to; index--) latest[changes.cell[index]] = changes.previous[index];
  frame = target;
  $("scrub").value = frame;
  $("frame").textContent = `frame ${frame} of ${lastFrame}`;
  const { player, gems } = frames[frame];
  $("status").textContent =
    `Seed ${data.seed}. ${player ? `Player at ${player}` : "No player"}. Gems needed: ${gems}.`;
  draw();
  describe();
}

// The cell under the pointer. Names come from users' files, so they are only ever set as text.

let chosen = -1;
let pinned = false;

function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function stateOf(index) {
  const element = data.elements[changes.element[index]];
  return element.numbered ? `${element.name}, CE value ${changes.value[index]}` : element.name;
}

function addChange(panel, index) {
  const line = add(panel, "p");
  const link = Object.assign(add(line, "a", `frame ${changes.frame[index]}`), { href: "#" });
  link.onclick = (event) => { event.preventDefault(); pause(); seek(changes.frame[index]); };
  line.append(`: ${stateOf(index)}`);
}

function describe() {
  const panel = $("cell");
  panel.replaceChildren();
  $("cursor").hidden = chosen < 0;
  if (chosen < 0) return add(panel, "h3", "Point at a cell. A click holds it.");
  const [x, y, index] = [chosen % width, Math.floor(chosen / width), latest[chosen]];
  Object.assign($("cursor").style, {
    left: `${100 * x / width}%`, top: `${100 * y / height}%`,
    width: `${100 / width}%`, height: `${100 / height}%`,
  });
  const element = data.elements[changes.element[index]];
  add(panel, "h2", `${left + x},${top_ + y}: ${stateOf(index)}`);
  const facts = [
    element.token !== element.name && element.token,
    MARKS[element.mark]?.[0],
    chosen === cellAt(frames[frame].player) && "the player is here",
    pinned && "held until the next click",
  ];
  add(panel, "p", facts.filter(Boolean).join("; "));
  if (wrong.has(chosen)) {
    const { since, expected } = wrong.get(chosen);
    add(panel, "p", `Wrong in frame ${since}: expected ${expected}`).className = "wrong";
  }

  const since = changes.frame[index];
  add(panel, "h3", since ? `Last changed in frame ${since}` : "Unchanged since the start");
  for (let cause = changes.cause[index], word = "by"; cause; word = "in") {
    const [reason, place, outer] = causes.slice(3 * cause - 3, 3 * cause);
    const { what, when, page } = data.reasons[reason];
    add(panel, "p", `${word} ${what}${place ? ` at ${placeOf(place)}` : ""}${when && `, ${when}`}`);
    if (page) add(panel, "code", data.elements[page[0]].pages[page[1] - 1]);
    cause = outer;
  }
  let earlier = changes.previous[index];
  if (earlier >= 0) add(panel, "h3", "Before that");
  for (let count = 0; earlier >= 0 && count < 8; count++) {
    addChange(panel, earlier);
    earlier = changes.previous[earlier];
  }
}

function point(event) {
  const box = $("field").getBoundingClientRect();
  const x = Math.floor((event.clientX - box.left) / box.width * width);
  const y = Math.floor((event.clientY - box.top) / box.height * height);
  chosen = cellAt([left + x, top_ + y]);
  describe();
}

// The controls.

let playing = 0;
let zoom = SIDE;

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  $("play").textContent = "Play";
}

function toggle() {
  if (playing) return pause();
  if (frame === lastFrame) seek(0);
  $("play").textContent = "Pause";
  let [then, due] = [performance.now(), 0];
  playing = requestAnimationFrame(function tick(now) {
    due += Math.max(0, Math.min(now - then, 250)) / 1000 * $("speed").value;
    then = now;
    if (due >= 1) seek(frame + Math.floor(due));
    due %= 1;
    if (frame === lastFrame) pause(); else playing = requestAnimationFrame(tick);
  });
}

function step(count) {
  pause();
  seek(frame + count);
}

// Keeps the point under the pointer, or else the middle of the view, where it is.
function setZoom(pixelsPerCell, event) {
  const [view, before] = [$("view").getBoundingClientRect(), $("board").getBoundingClientRect()];
  const x = event?.clientX ?? view.left + view.width / 2;
  const y = event?.clientY ?? view.top + view.height / 2;
  zoom = Math.max(2, Math.min(96, pixelsPerCell));
  Object.assign($("board").style, { width: `${width * zoom}px`, height: `${height * zoom}px` });
  $("field").style.imageRendering = zoom < SIDE ? "auto" : "";
  const after = $("board").getBoundingClientRect();
  $("view").scrollBy(
    after.left + (x - before.left) / before.width * after.width - x,
    after.top + (y - before.top) / before.height * after.height - y);
}

$("play").onclick = toggle;
$("back").onclick = () => step(-1);
$("forth").onclick = () => step(1);
$("scrub").oninput = () => step($("scrub").value - frame);
$("zoom-in").onclick = () => setZoom(zoom * 1.5);
$("zoom-out").onclick = () => setZoom(zoom / 1.5);
$("numbers").onchange = draw;
$("field").onmousemove = (event) => { if (!pinned) point(event); };
$("field").onclick = (event) => {
  const before = chosen;
  point(event);
  pinned = !pinned || chosen !== before;
  describe();
};
$("first-wrong").onclick = () => {
  [chosen, pinned] = [wrong.keys().next().value, true];
  step(wrong.get(chosen).since - frame);
  $("cursor").scrollIntoView({ block: "center", inline: "center" });
};
$("view").addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  setZoom(zoom * (event.deltaY < 0 ? 1.2 : 1 / 1.2), event);
}, { passive: false });
document.onkeydown = (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    " ": toggle,
    ArrowLeft: () => step(-stride),
    ArrowRight: () => step(stride),
    Home: () => step(-frame),
    End: () => step(lastFrame),
    "+": $("zoom-in").onclick,
    "-": $("zoom-out").onclick,
  }[event.key];
  const isControls = event.key === " " && event.target.matches("button, select, [type=checkbox]");
  if (!action || isControls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

document.title = $("name").textContent = data.name;
$("scrub").max = lastFrame;
$("numbers").checked = data.numbers;
for (const [mark, [name, colour]] of Object.entries(MARKS)) {
  if (Object.values(data.elements).some((element) => element.mark === mark)) {
    add($("marks"), "span", name).style.borderColor = colour;
  }
}
$("first-wrong").hidden = wrong.size === 0;
$("first-wrong").textContent = `Wrong cells: ${wrong.size}`;
seek(0);
setZoom(Math.min(48, ($("view").clientWidth - 2) / width, ($("view").clientHeight - 2) / height));
