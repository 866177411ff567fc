// The outlines of the play area, the library and the rooms, and their names.

// The cells that a head or a spawner is ever in.
const busy = new Set();
changes.element.forEach((element, index) => { if (data.elements[element].mark) busy.add(changes.cell[index]); });

// The largest come first, and so get the best places.
const labels = data.regions.map(([name, rect]) => {
  const region = add($("regions"), "div");
  cover(region, rect);
  return { text: add(region, "span", name), rect, cells: [], isPlaced: false };
}).sort((a, b) => b.rect[2] * b.rect[3] - a.rect[2] * a.rect[3]);

// Boxes are [x, y, width, height], in cells.
const overlap = (a, b) => [0, 1].every((axis) => a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2]);

function cellsUnder([x, y, columns, rows]) {
  const cells = [];
  for (let row = Math.floor(y); row < y + rows; row++) {
    for (let column = Math.floor(x); column < x + columns; column++) cells.push(cellAt([column, row]));
  }
  return cells.filter((cell) => cell >= 0);
}

// Puts each name above the level or in a corner of its region. It takes one that no other name has,
// and if it can, one that no head comes to.
function placeLabels() {
  if ($("regions").hidden) return;
  const taken = [];
  const sizes = labels.map(({ text }) => [text.offsetWidth / zoom, text.offsetHeight / zoom]);
  labels.forEach((label, index) => {
    const [[x, y, columns, rows], [wide, high]] = [label.rect, sizes[index]];
    const [right, bottom] = [x + Math.max(0, columns - wide), y + Math.max(0, rows - high)];
    const corners = [...y === top_ ? [[x, y - high]] : [], [x, y], [right, y], [x, bottom], [right, bottom]];
    const free = corners.map((it) => [...it, wide, high]).filter((it) => !taken.some((other) => overlap(it, other)));
    const box = free.find((it) => !cellsUnder(it).some((cell) => busy.has(cell))) ?? free[0];
    label.isPlaced = Boolean(box);
    if (!box) return;
    taken.push(box);
    label.cells = cellsUnder(box);
    Object.assign(label.text.style, { left: `${(box[0] - x) * zoom}px`, top: `${(box[1] - y) * zoom}px` });
  });
  showLabels();
}

// A name gives way while a head, a spawner or the player is under it.
function showLabels() {
  const player = cellAt(frames[frame].player);
  const matters = (cell) => cell === player || data.elements[changes.element[latest[cell]]].mark;
  for (const { text, cells, isPlaced } of labels) {
    text.style.visibility = isPlaced && !cells.some(matters) ? "" : "hidden";
  }
}
