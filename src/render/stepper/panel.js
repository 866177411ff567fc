// What the page says of the frame and of one cell.

// The cell that is described, and whether it is held or only under the pointer.
let chosen = -1;
let held = false;

function stateOf(index) {
  const element = data.elements[changes.element[index]];
  return element.numbered !== null ? `${element.name}, CE value ${changes.value[index]}` : element.name;
}

// A link to a frame, or to a cell. controls.js follows them.
function link(parent, text, target) {
  const anchor = add(parent, "a", text);
  anchor.href = "#";
  Object.assign(anchor.dataset, target);
}

function addChange(panel, index) {
  const line = add(panel, "p");
  link(line, `frame ${changes.frame[index]}`, { frame: changes.frame[index] });
  line.append(`: ${stateOf(index)}`);
}

// The chain of causes of a change, starting with the direct one.
function causesOf(index) {
  const chain = [];
  for (let cause = changes.cause[index]; cause; cause = causes[3 * cause - 1]) {
    chain.push({ ...data.reasons[causes[3 * cause - 3]], place: placeOf(causes[3 * cause - 2]) });
  }
  return chain;
}

function describeFrame() {
  const { player, gems } = frames[frame];
  const ended = data.outcome && frame >= data.outcome.frame;
  const state = ended ? data.outcome.words : player ? `Player at ${player}` : "No player";
  $("status").textContent = `Seed ${data.seed}. ${state}. Gems needed: ${gems}.`;
  $("player").hidden = cellAt(player) < 0;
  if (player) cover($("player"), player);
}

function describeCell() {
  const panel = $("cell");
  panel.replaceChildren();
  $("cursor").hidden = chosen < 0;
  if (chosen < 0) return add(panel, "h3", "Point at a cell, or choose one with W A S D. A click holds it.");
  const index = latest[chosen];
  cover($("cursor"), placeAt(chosen));
  const element = data.elements[changes.element[index]];
  add(panel, "h2", `${placeAt(chosen)}: ${stateOf(index)}`);
  const facts = [
    element.token !== element.name && element.token,
    MARKS[element.mark]?.[0],
    chosen === cellAt(frames[frame].player) && "the player is here",
    held && "held",
  ];
  add(panel, "p", facts.filter(Boolean).join("; "));
  if (wrong.has(chosen)) {
    const { since, expected } = wrong.get(chosen);
    add(panel, "p", `Wrong in frame ${since}: expected ${expected}`).className = "wrong";
  }

  const since = changes.frame[index];
  const heading = add(panel, "h3", since ? "Last changed in " : "Unchanged since the start");
  if (since) link(heading, `frame ${since}`, { frame: since });
  causesOf(index).forEach(({ what, when, page, place }, depth) => {
    const line = add(panel, "p", `${depth ? "in" : "by"} ${what}${place ? " at " : ""}`);
    if (cellAt(place) >= 0) link(line, `${place}`, { cell: cellAt(place), frame: since });
    else if (place) line.append(`${place}`);
    line.append(when && `, ${when}`);
    if (page) add(panel, "code", data.elements[page[0]].pages[page[1] - 1]);
  });
  if (changes.next[index]) {
    add(panel, "h3", "Next change");
    addChange(panel, changes.next[index]);
  }
  let earlier = changes.previous[index];
  if (earlier >= 0) add(panel, "h3", "Before that");
  for (let count = 0; earlier >= 0 && count < 8; count++) {
    addChange(panel, earlier);
    earlier = changes.previous[earlier];
  }
}

document.title = $("name").textContent = data.name;
for (const [mark, [name, colour]] of Object.entries(MARKS)) {
  if (Object.values(data.elements).some((element) => element.mark === mark)) {
    add($("marks"), "span", name).style.borderColor = colour;
  }
}
if (data.outcome) {
  $("outcome").append(`${data.outcome.words} in `);
  link($("outcome"), `frame ${data.outcome.frame}`, { frame: data.outcome.frame });
} else {
  $("outcome").append("Neither won nor lost by the last frame");
}
$("next-wrong").hidden = wrong.size === 0;
$("next-wrong").textContent = `Wrong cells: ${wrong.size}`;
const unseen = data.wrong.filter((place) => cellAt(place) < 0).map(([x, y]) => `${x},${y}`);
if (unseen.length) {
  const more = unseen.length > 8 ? " …" : "";
  $("unseen").textContent =
    `Wrong cells outside this page's area: ${unseen.length} (${unseen.slice(0, 8).join("; ")}${more})`;
}
