// The doc graph's explorer. It keeps a trail of views, and shows the last as a picture and as a list.
"use strict";

const FILTERS = {
  all: () => true,
  reached: isReached,
  unreachable: (doc) => doc.unreachable,
  samples: isSample,
  broken: (doc) => doc.broken.length,
};
const MOST_LISTED = 200;

const byId = (id) => document.getElementById(id);

/** Strings among the children become text, and never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function remarks(note, fault) {
  return element("small", {}, note, fault && element("span", { className: "fault" }, fault));
}

/** A path as a link, a shell or an error message writes it, as in `./docs/a.md#setup` or `docs\a.md:12`. */
function asPath(typed) {
  return typed
    .trim()
    .replaceAll("\\", "/")
    .replace(/^(\.{0,2}\/)+/, "")
    .replace(/(?<=\.\w+)(#.*|(:\d+)+)$/, "");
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
    const typed = asPath(byId("search").value);
    const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
    const filter = byId("filter").selectedOptions[0];
    const hasWords = (doc) => words.every((word) => doc.path.toLowerCase().includes(word));
    const docs = this.docs.filter(FILTERS[filter.value]).filter(hasWords);
    this.go([{ docs, name: words.length ? "Found" : filter.text, view: words.length ? matches(typed) : overview }]);
  }

  /** Unfolds a box, or focuses on a doc in place of the one that was in focus. */
  open({ docs, name }) {
    const trail = this.trail.filter((step) => step.view !== closeUp);
    this.go([
      ...trail,
      docs.length === 1 ? { docs, name: docs[0].path, view: closeUp } : { docs, name, view: overview },
    ]);
  }

  go(trail) {
    const hadFocus = document.activeElement.closest("#listing, #trail");
    const { docs, name, view } = trail.at(-1);
    const { drawn, listed } = view(docs, this.picture.room);
    this.trail = trail;
    byId("trail").replaceChildren(...trail.map((step, index) => this.crumb(step, index)));
    byId("listing").replaceChildren(...listed.filter((band) => band.boxes.length).flatMap((band) => this.band(band)));
    byId("listing").scrollTop = 0;
    byId("status").textContent = view === closeUp ? name : `${name}: ${counted(docs.length, "doc")}`;
    this.picture.draw(drawn);
    if (hadFocus) byId("listing").focus({ preventScroll: true });
  }

  crumb({ name }, index) {
    const button = element("button", { type: "button", onclick: () => this.go(this.trail.slice(0, index + 1)) }, name);
    if (index === this.trail.length - 1) button.setAttribute("aria-current", "true");
    return element("li", {}, button);
  }

  band(band) {
    const { boxes } = band;
    const hidden = boxes.length - MOST_LISTED;
    const shown = hidden > 0 ? [...boxes.slice(0, MOST_LISTED), { name: `and ${hidden} more` }] : boxes;
    const items = shown.map((box) => element("li", {}, this.item(box)));
    return [element("h4", {}, headed(band)), element("ul", {}, ...items)];
  }

  item({ name, docs, note, fault }) {
    if (!docs) return element("p", {}, name, remarks(note, fault));
    const [, folder, last] = name.match(/^(.*\/(?=.))?(.*)$/s);
    const point = () => this.picture.pointAt(docs[0]);
    const leave = () => this.picture.point(null);
    const handlers = {
      onclick: () => this.open({ docs, name }),
      onfocus: point,
      onmouseenter: point,
      onblur: leave,
      onmouseleave: leave,
    };
    return element(
      "button",
      { type: "button", ...handlers },
      last,
      remarks([folder, note].filter(Boolean).join(" \u00b7 "), fault),
    );
  }

  press(event) {
    const stops = [byId("search"), ...byId("listing").querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape" && this.trail.length > 1) this.go(this.trail.slice(0, -1));
    else if (event.key === "Enter" && event.target === stops[0]) stops[1]?.click();
    else if (step && event.target.matches("#search, #listing, #listing *"))
      stops[Math.max(0, stops.indexOf(event.target)) + step]?.focus();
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
