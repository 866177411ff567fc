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
}

function fit([x, y, columns, rows]) {
  const room = view.getBoundingClientRect();
  const size = Math.min(48, (room.width - 20) / columns, (room.height - 20) / rows);
  show([x + columns / 2, y + rows / 2], size);
}

// Scrolls just enough to show the cell at `place` with a few cells around it.
function reveal(place) {
  const [at, centre] = [toWindow(place.map((n) => n + 0.5)), middle()];
  const excess = (axis, length) => {
    const [away, most] = [at[axis] - centre[axis], Math.max(0, length / 2 - 3 * zoom)];
    return away - Math.max(-most, Math.min(most, away));
  };
  view.scrollBy(excess(0, view.clientWidth), excess(1, view.clientHeight));
}

for (const [name, rect] of data.regions) {
  const region = add($("regions"), "div");
  add(region, "span", name);
  cover(region, rect);
}
