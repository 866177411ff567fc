// The part of the level that is in view: zooming, panning and following.

const view = $("view");
let zoom = SIDE;

// Lays `box` over a rectangle of the level.
function cover(box, [x, y, columns = 1, rows = 1]) {
  Object.assign(box.style, {
    left: `${100 * (x - left) / width}%`, top: `${100 * (y - top_) / height}%`,
    width: `${100 * columns / width}%`, height: `${100 * rows / height}%`,
  });
}

// Points of the level count in cells, and points of the window in pixels.
function toWindow([x, y]) {
  const board = $("board").getBoundingClientRect();
  return [board.left + (x - left) * zoom, board.top + (y - top_) * zoom];
}

function toLevel([x, y]) {
  const board = $("board").getBoundingClientRect();
  return [left + (x - board.left) / zoom, top_ + (y - board.top) / zoom];
}

function middle() {
  const box = view.getBoundingClientRect();
  return [box.left + view.clientWidth / 2, box.top + view.clientHeight / 2];
}

// Zooms, and brings the level's `point` to `spot` in the window as far as its edges allow.
function show(point, pixelsPerCell, spot) {
  zoom = Math.max(2, Math.min(96, pixelsPerCell));
  Object.assign($("board").style, { width: `${width * zoom}px`, height: `${height * zoom}px` });
  $("field").style.imageRendering = zoom < SIDE ? "auto" : "";
  const [[x, y], [toX, toY]] = [toWindow(point), spot ?? middle()];
  view.scrollBy(x - toX, y - toY);
  placeLabels();
}

function fit([x, y, columns, rows]) {
  const room = view.getBoundingClientRect();
  const size = Math.min(48, (room.width - 20) / columns, (room.height - 36) / rows);
  show([x + columns / 2, y + rows / 2], size);
}

const isWithin = ([x, y], [fromX, fromY, columns, rows]) =>
  x >= fromX && x < fromX + columns && y >= fromY && y < fromY + rows;

function isInView(place) {
  const box = view.getBoundingClientRect();
  return isWithin(toWindow(place.map((n) => n + 0.5)), [box.left, box.top, view.clientWidth, view.clientHeight]);
}

// Scrolls just enough to show the cell at `place` with a few cells around it. Those beyond the play
// area do not count, so that one that fits the view stays there.
function reveal(place) {
  const bounds = isWithin(place, data.home) ? data.home : data.area;
  const first = toWindow(place.map((n, axis) => Math.max(n - 3, bounds[axis])));
  const last = toWindow(place.map((n, axis) => Math.min(n + 4, bounds[axis] + bounds[axis + 2])));
  const [at, centre] = [toWindow(place.map((n) => n + 0.5)), middle()];
  const excess = (axis, length) => last[axis] - first[axis] > length ? at[axis] - centre[axis]
    : Math.min(0, first[axis] - centre[axis] + length / 2) + Math.max(0, last[axis] - centre[axis] - length / 2);
  view.scrollBy(excess(0, view.clientWidth), excess(1, view.clientHeight));
}
