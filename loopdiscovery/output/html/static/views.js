// What the explorer shows. A view has bands to be `drawn`, and bands to be `listed` as buttons for the keyboard.
"use strict";

const DISTANCES = ["Entry points", "One step away", "Further away"];

const isReached = (doc) => doc.depth !== null;
const isSample = (doc) => !isReached(doc) && !doc.unreachable;
const thousands = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;
const headed = ({ title, count }) => (count ? `${title} \u00b7 ${thousands(count)}` : title);

/** `note` and `fault` go under the name in the list; `mark` and `count` go around it in the picture. */
function described({ docs, name }) {
  const folded = docs.length > 1;
  const broken = docs.reduce((sum, doc) => sum + doc.broken.length, 0);
  const states = { folded, broken, entry: nearest(docs) === 0, unreachable: !docs.some(isReached) };
  return {
    docs,
    name,
    mark: (broken ? "! " : "") + (folded ? "+ " : ""),
    count: folded ? ` (${thousands(docs.length)})` : "",
    classes: Object.keys(states).filter((state) => states[state]),
    note: folded ? counted(docs.length, "doc") : "",
    fault: broken ? counted(broken, "broken link") : "",
  };
}

function single(doc, note = distance(doc)) {
  return { ...described({ docs: [doc], name: doc.path }), note };
}

function distance(doc) {
  if (!isReached(doc)) return doc.unreachable ? "unreachable" : "a sample, which no agent needs to reach";
  return doc.depth ? `${counted(doc.depth, "step")} from an entry point` : "entry point";
}

/** Docs out of reach never share a box with the others, or its arrows would show a way that does not exist. */
function overview(docs, { rows, columns }) {
  if (!docs.length) return { drawn: [], listed: [{ title: "Nothing found", boxes: [{ name: "No doc matches." }] }] };
  const folder = sharedFolder(docs);
  const boxes = (some, room) => foldAndName(some, room, folder).map(described);
  const reached = docs.filter(isReached);
  const entries = boxes(
    reached.filter((doc) => doc.depth === 0),
    reached.every((doc) => !doc.depth) ? 2 * rows : rows,
  );
  const near = boxes(
    reached.filter((doc) => doc.depth === 1),
    rows,
  );
  const far = boxes(
    reached.filter((doc) => doc.depth > 1),
    rows,
  );
  const band = (title, boxes) => ({ title, boxes, count: boxes.reduce((sum, box) => sum + box.docs.length, 0) });
  const bands = [entries, near, far].map((boxes, index) => band(DISTANCES[index], boxes));
  const [unreachable, samples] = [docs.filter((doc) => doc.unreachable), docs.filter(isSample)];
  const taken = bands.reduce((sum, band) => sum + Math.ceil(band.boxes.length / rows), samples.length ? 1 : 0);
  const spare = Math.max(1, Math.min(columns - taken, taken ? 2 : 3));
  bands.push(band("Unreachable", boxes(unreachable, spare * rows)), band("Samples", boxes(samples, rows)));
  return { drawn: bands, listed: bands };
}

/** The folded picture of what was found, beside a list that names each doc in full, the likeliest first. */
function matches(typed) {
  const lower = typed.toLowerCase();
  const misfit = ({ path }) =>
    [path === typed, path.toLowerCase() === lower, path.toLowerCase().endsWith(`/${lower}`), true].indexOf(true);
  return (docs, room) => {
    const view = overview(docs, room);
    const closest = [...docs].sort((a, b) => misfit(a) - misfit(b) || nearest([a]) - nearest([b]) || byPath(a, b));
    const found = { title: `${counted(docs.length, "doc")} found`, boxes: closest.map((doc) => single(doc)) };
    return docs.length ? { ...view, listed: [found] } : view;
  };
}

function closeUp([doc], { rows }) {
  const own = single(doc);
  const dead = doc.broken.map(([line, name, reason]) => ({
    name,
    mark: "! ",
    count: "",
    classes: ["broken", "unreachable", "dead"],
    fault: `line ${line}: ${reason}`,
  }));
  const listed = (links) => links.map((link) => single(link.doc, link.kind));
  const folded = (docs, room) => foldAndName(docs.sort(byPath), room, "").map(described);
  const targets = doc.outgoing.map((link) => link.doc);
  const sources = doc.incoming.map((link) => link.doc).filter((source) => !targets.includes(source));
  const isAlone = !sources.length && !targets.length;
  const shownDead = dead.slice(0, Math.max(rows - targets.length, Math.floor(rows / 2)));
  return {
    drawn: [
      { title: "Linked from", boxes: folded(sources, rows) },
      { title: "This doc", boxes: [{ ...own, classes: [...own.classes, "focused"] }] },
      { title: "Leads to", boxes: [...shownDead, ...folded(targets, rows - shownDead.length)] },
    ],
    listed: [
      {
        title: "This doc",
        boxes: [{ name: own.name, note: own.note + (isAlone ? ", linked with no other doc" : "") }],
      },
      { title: "How an agent gets here", boxes: doc.route.map((step) => single(step)) },
      { title: "Broken links", boxes: dead },
      { title: "Leads to", boxes: listed(doc.outgoing) },
      { title: "Linked from", boxes: listed(doc.incoming) },
    ],
  };
}
