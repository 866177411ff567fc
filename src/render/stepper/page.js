"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const [left, top_, width, height] = data.area;
const SIDE = data.side;
const MARKS = {
  read: ["read head", "#4fd0f0"],
  write: ["write head", "#f2cd30"],
  spawner: ["spawner", "#e85aa8"],
};

// Names come from users' files, so they are only ever set as text.
function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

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
const placeAt = (cell) => [left + cell % width, top_ + Math.floor(cell / width)];
function cellAt(place) {
  if (!place) return -1;
  const [x, y] = [place[0] - left, place[1] - top_];
  return x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;
}

const column = (Type) => new Type(data.changeCount);
const changes = {
  cell: column(Uint16Array), element: column(Uint16Array), value: column(Uint16Array),
  cause: column(Uint32Array), frame: column(Uint32Array), previous: column(Int32Array),
  next: column(Uint32Array),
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
    if (latest[cell] >= 0) changes.next[latest[cell]] = index;
    latest[cell] = index;
  }
  // `seen` is where the player is, or was before the end.
  frames.push({ player, seen: player ?? frames.at(-1)?.seen, gems, end: index });
}
// With the game's artwork, each cell's tile is recorded too. atlas.rs describes its form.
const screen_ = data.screens && { tiles: new Uint32Array(width * height), changes: [], ends: [] };
for (const input = reader(data.screens); !input.done(); ) {
  for (let count = input.next(), cell = 0; count > 0; count--) {
    cell += input.next();
    screen_.changes.push(cell, screen_.tiles[cell], screen_.tiles[cell] = input.next());
  }
  screen_.ends.push(screen_.changes.length);
}
const causes = numbers(data.causes);
data.wrong.sort((a, b) => a[2] - b[2]);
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

// A look is the number of a tile, and of the border around it: none, a mark's, or a wrong cell's.
const BORDERS = [null, ...Object.values(MARKS).map(([, colour]) => colour), "#ff2030"];
const WRONG = BORDERS.length - 1;
for (const element of Object.values(data.elements)) element.border = Object.keys(MARKS).indexOf(element.mark) + 1;

function tile(look) {
  if (tiles.has(look)) return tiles.get(look);
  const bytes = new Uint8Array(SIDE * SIDE * 4).fill(255);
  const border = BORDERS[look & 7];
  const rgb = border && [1, 3, 5].map((at) => parseInt(border.substr(at, 2), 16));
  numbers(data.tiles[look >> 3]).forEach((colour, at) => {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
    const crossed = (look & 7) === WRONG && (x === y || x + y === SIDE - 1);
    const marked = rgb && (crossed || Math.min(x, y) < SIDE / 8 || Math.max(x, y) >= SIDE - SIDE / 8);
    bytes.set(marked ? rgb : data.palette.slice(3 * colour, 3 * colour + 3), 4 * at);
  });
  tiles.set(look, new Uint32Array(bytes.buffer));
  return tiles.get(look);
}

function draw() {
  const player = cellAt(frames[frame].player);
  const numbered = $("numbers").checked;
  let [x0, y0, x1, y1] = [width, height, -1, -1];
  for (let cell = 0; cell < drawn.length; cell++) {
    const element = data.elements[cell === player ? data.player : changes.element[latest[cell]]];
    const shown = (numbered ? element.numbered : null) ?? (screen_ ? screen_.tiles[cell] : element.tile);
    const look = shown << 3 | (wrong.size && wrong.get(cell)?.since <= frame ? WRONG : element.border);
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
  if (screen_) {
    const { tiles, changes, ends } = screen_;
    for (let at = ends[frame]; at < ends[target]; at += 3) tiles[changes[at]] = changes[at + 2];
    for (let at = ends[frame] - 3; at >= ends[target]; at -= 3) tiles[changes[at]] = changes[at + 1];
  }
  frame = target;
}
