// The doc graph's explorer. Each view is a list of bands, shown twice: as a picture, and as buttons for the keyboard.
"use strict";

const FILTERS = {
  all: () => true,
  reached: (doc) => doc.depth !== null,
  unreachable: (doc) => doc.unreachable,
  broken: (doc) => doc.broken.length,
};
const DEPTHS = ["Entry points", "One step away", "Further away", "Out of reach"];
const MOST_LISTED = 200;

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Strings among the children become text, and never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function readDocs() {
  const data = JSON.parse(byId("graph-data").textContent);
  const docs = data.docs.map((doc, id) => ({ id, route: [], broken: [], incoming: [], outgoing: [], ...doc }));
  for (const doc of docs) doc.route = doc.route.map((id) => docs[id]);
  for (const [source, target, kind] of data.links) {
    docs[source].outgoing.push({ doc: docs[target], kind });
    docs[target].incoming.push({ doc: docs[source], kind });
  }
  return docs;
}

function boxOf(docs, folder = "") {
  const isFolded = docs.length > 1;
  const broken = docs.reduce((sum, doc) => sum + doc.broken.length, 0);
  const unreachable = docs.filter((doc) => doc.unreachable).length;
  const states = { folded: isFolded, broken, entry: nearest(docs) === 0, unreachable: unreachable && nearest(docs) === Infinity };
  const notes = isFolded ? [counted(docs.length, "doc"), unreachable && `${unreachable.toLocaleString("en")} unreachable`] : [unreachable && "unreachable"];
  return {
    docs,
    name: nameOf(docs, folder),
    mark: (broken ? "! " : "") + (isFolded ? "+ " : ""),
    count: isFolded ? `  ${docs.length.toLocaleString("en")}` : "",
    classes: Object.keys(states).filter((state) => states[state]),
    note: notes.filter(Boolean).join(", "),
    fault: broken ? counted(broken, "broken link") : "",
  };
}

function overview(docs, capacity) {
  const folder = sharedFolder(docs);
  const boxes = fold(docs, capacity).map((box) => boxOf(box, folder));
  const band = ({ docs }) => (nearest(docs) === Infinity ? 3 : Math.min(nearest(docs), 2));
  const bands = DEPTHS.map((title, index) => ({ title, boxes: boxes.filter((box) => band(box) === index) }));
  return { drawn: bands, listed: bands };
}

/** The folded picture of what was found, beside a list that names each doc in full. */
function matches(docs, capacity) {
  const closest = [...docs].sort((a, b) => nearest([a]) - nearest([b]) || a.id - b.id);
  const listed = [{ title: `${counted(docs.length, "doc")} found`, boxes: closest.map((doc) => boxOf([doc])) }];
  return { drawn: overview(docs, capacity).drawn, listed };
}

function closeUp(doc, rows) {
  const own = boxOf([doc]);
  own.classes.push("focused");
  own.note = doc.depth === null ? own.note || "a sample or template" : doc.depth ? `${counted(doc.depth, "step")} from an entry point` : "an entry point";
  const dead = doc.broken.map(([line, name, reason]) => {
    return { name, mark: "! ", count: "", classes: ["broken", "dead"], fault: `line ${line}: ${reason}` };
  });
  const listed = (links) => links.map(({ doc, kind }) => ({ ...boxOf([doc]), note: kind }));
  const folded = (docs, room) => {
    const folder = docs.length > room ? sharedFolder(docs) : "";
    return fold(docs.sort((a, b) => a.id - b.id), room).map((box) => boxOf(box, folder));
  };
  const targets = doc.outgoing.map((link) => link.doc);
  const sources = doc.incoming.map((link) => link.doc).filter((source) => !targets.includes(source));
  return {
    drawn: [
      { title: "Linked from", boxes: folded(sources, rows) },
      { title: "This doc", boxes: [own] },
      { title: "Leads to", boxes: [...dead.slice(0, rows), ...folded(targets, Math.max(4, rows - dead.length))] },
    ],
    listed: [
      { title: "This doc", boxes: [{ ...own, docs: undefined }] },
      { title: "How an agent gets here", boxes: doc.route.map((step) => boxOf([step])) },
      { title: "Broken links", boxes: dead },
      { title: "Leads to", boxes: listed(doc.outgoing) },
      { title: "Linked from", boxes: listed(doc.incoming) },
    ],
  };
}

class Explorer {
  constructor(docs) {
    this.docs = docs;
    this.picture = new Picture(byId("picture"), (box) => this.open(box));
    byId("search").addEventListener("input", () => this.start());
    byId("filter").addEventListener("change", () => this.start());
    byId("explorer").addEventListener("keydown", (event) => this.press(event));
    for (const button of document.querySelectorAll(".zoom button")) {
      button.addEventListener("click", () => this.picture.press(button.dataset.key));
    }
    this.start();
  }

  /** The trail's first step is what the search and the filter leave. */
  start() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const filter = byId("filter").selectedOptions[0];
    const hasWords = (doc) => words.every((word) => doc.path.toLowerCase().includes(word));
    const docs = this.docs.filter(FILTERS[filter.value]).filter(hasWords);
    this.go([{ docs, name: words.length ? "Found" : filter.text, view: words.length ? matches : overview }]);
  }

  open(docs) {
    const trail = this.trail.filter((step) => step.docs);
    const within = trail.at(-1).docs;
    const isPart = docs.length < within.length && within.includes(docs[0]);
    const name = docs.length === 1 ? docs[0].path : nameOf(docs, isPart ? sharedFolder(within) : "");
    this.go([...trail, docs.length === 1 ? { doc: docs[0], name } : { docs, name, view: overview }]);
  }

  go(trail) {
    const hadFocus = document.activeElement.closest("#listing, #trail");
    const { doc, docs, name, view } = trail.at(-1);
    const nothing = { drawn: [], listed: [{ title: "Nothing found", boxes: [{ name: "No doc matches." }] }] };
    const { drawn, listed } = doc ? closeUp(doc, this.picture.rows) : docs.length ? view(docs, this.picture.capacity) : nothing;
    this.trail = trail;
    byId("trail").replaceChildren(...trail.map((step, index) => this.crumb(step, index)));
    byId("listing").replaceChildren(...listed.filter((band) => band.boxes.length).flatMap((band) => this.band(band)));
    byId("listing").scrollTop = 0;
    byId("status").textContent = doc ? name : `${name}: ${counted(docs.length, "doc")}`;
    this.picture.draw(drawn);
    if (hadFocus) byId("trail").querySelector("[aria-current]").focus({ preventScroll: true });
  }

  crumb({ name }, index) {
    const button = element("button", { type: "button", onclick: () => this.go(this.trail.slice(0, index + 1)) }, name);
    if (index === this.trail.length - 1) button.setAttribute("aria-current", "true");
    return element("li", {}, button);
  }

  band({ title, boxes }) {
    const hidden = boxes.length - MOST_LISTED;
    const shown = hidden > 0 ? [...boxes.slice(0, MOST_LISTED), { name: `and ${hidden} more` }] : boxes;
    return [element("h4", {}, title), element("ul", {}, ...shown.map((box) => element("li", {}, this.item(box))))];
  }

  item({ name, docs, note, fault }) {
    const remarks = element("small", {}, note, note && fault && ", ", fault && element("span", { className: "fault" }, fault));
    if (!docs) return element("p", {}, element("b", {}, name), remarks);
    const point = () => this.picture.pointAt(docs[0]);
    const leave = () => this.picture.point(null);
    const handlers = { onclick: () => this.open(docs), onfocus: point, onmouseenter: point, onblur: leave, onmouseleave: leave };
    return element("button", { type: "button", ...handlers }, name, remarks);
  }

  press(event) {
    const stops = [byId("search"), ...byId("listing").querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape" && this.trail.length > 1) this.go(this.trail.slice(0, -1));
    else if (event.key === "Enter" && event.target === stops[0]) stops[1]?.click();
    else if (step && event.target.matches("#search, #listing *, #trail *")) stops[Math.max(0, stops.indexOf(event.target)) + step]?.focus();
    else return;
    event.preventDefault();
  }
}

byId("explorer").hidden = false;
new Explorer(readDocs());
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  event.preventDefault();
  byId("search").focus();
});
