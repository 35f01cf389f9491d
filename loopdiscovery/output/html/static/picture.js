// Draws columns of boxes, and the links between them, with Cytoscape.
"use strict";

const BOX = { width: 164, height: 24, across: 204, down: 31, font: 11.5, margin: 14 };
const READABLE_ZOOM = 0.75;
const TAP_SLACK = 6;
const PAN_KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const ZOOM_KEYS = { "+": 1.25, "=": 1.25, "-": 0.8 };

class Picture {
  /** `onOpen` gets the docs and the name of a box that is clicked. */
  constructor(frame, onOpen) {
    this.frame = frame;
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = `${BOX.font}px ${getComputedStyle(frame).fontFamily}`;
    this.cy = cytoscape({
      container: frame,
      style: this.style(),
      userZoomingEnabled: false, // the wheel belongs to the page
      boxSelectionEnabled: false,
      autounselectify: true,
      autoungrabify: true,
      minZoom: 0.2,
      maxZoom: 3,
    });
    this.cy.on("tap", "node[docs]", (event) => onOpen(event.target.data()));
    // Cytoscape takes the focus away at a press, and the keys would go nowhere.
    frame.addEventListener("pointerup", () => frame.focus({ preventScroll: true }));
    this.leaveScrollingToThePage();
    this.cy.on("mouseover", "node[docs]", (event) => this.point(event.target));
    this.cy.on("mouseout", "node", () => this.point(null));
    // Cytoscape's own `resize` event also fires when the frame's class changes, and would undo the reader's zoom.
    new ResizeObserver(() => {
      this.cy.resize();
      this.fit();
    }).observe(frame);
    frame.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && this.press(event.key)) event.preventDefault();
    });
    document.addEventListener("themechange", () => this.cy.style(this.style()));
  }

  /** A swipe across moves the picture. One up or down is kept from Cytoscape, which would cancel the scrolling. */
  leaveScrollingToThePage() {
    let start, swipe;
    this.frame.addEventListener("pointerdown", (event) => ([start, swipe] = [event, null]));
    this.frame.addEventListener("touchmove", (event) => {
      const [{ clientX, clientY }] = event.touches;
      const [across, down] = [Math.abs(clientX - start.clientX), Math.abs(clientY - start.clientY)];
      if (Math.max(across, down) > TAP_SLACK) swipe ??= across > down ? "across" : "down";
      if (swipe !== "across") event.stopPropagation();
      if (swipe === "down") dispatchEvent(new Event("touchcancel")); // or its end would count as a tap
    });
  }

  /** How many boxes fit at full size. */
  get room() {
    const rows = Math.max(6, Math.floor((this.frame.clientHeight - 2 * BOX.margin) / BOX.down) - 1);
    return { rows, columns: Math.round(this.frame.clientWidth / BOX.across) };
  }

  /** A band is `{title, count, boxes}`, and a box `{name, mark, count, docs, classes}`. A long band takes several columns. */
  draw(bands) {
    const nodes = [];
    const focused = bands.some((band) => band.boxes[0]?.classes.includes("focused"));
    const tallest = Math.max(...bands.map((band) => band.boxes.length));
    let column = 0;
    for (const band of bands.filter((band) => band.boxes.length)) {
      const { boxes } = band;
      const rows = Math.ceil(boxes.length / Math.ceil(boxes.length / this.room.rows));
      const top = focused ? 1 + (tallest - rows) / 2 : 1;
      const at = (index) => ({
        x: (column + Math.floor(index / rows)) * BOX.across,
        y: (top + (index % rows)) * BOX.down,
      });
      nodes.push({ data: { label: headed(band).toUpperCase() }, classes: "title", position: { x: at(0).x, y: 4 } });
      boxes.forEach((box, index) => {
        const data = { id: `box${nodes.length}`, label: this.label(box), name: box.name, docs: box.docs };
        nodes.push({ data, classes: box.classes, pannable: true, position: at(index) });
      });
      column += Math.ceil(boxes.length / rows) + (focused ? 0.4 : 0);
    }
    this.point(null);
    this.cy.elements().remove();
    this.cy.add([...nodes, ...arrowsBetween(nodes)]);
    this.fit();
  }

  /** A long name loses its outer folders, then the end of its own folder, and last its own end. */
  label({ name, mark, count }) {
    const text = (shown) => `${mark}${shown}${count}`;
    const fits = (shown) => this.ruler.measureText(text(shown)).width <= BOX.width - 12;
    const parts = name.match(/[^/]+\/?/g) ?? [name];
    const [folder, last] = [parts.at(-2) ?? "", parts.at(-1)];
    const tails = parts.slice(1, -1).map((_, index) => `\u2026/${parts.slice(index + 1).join("")}`);
    const starts = (word) =>
      [...word.slice(0, 40)].map((_, index, letters) => `${letters.slice(0, -index - 1).join("")}\u2026`);
    const inFolder = starts(folder)
      .filter((start) => start.length > 4)
      .map((start) => `${start}/${last}`);
    return text([name, ...tails, folder + last, ...inFolder, `\u2026/${last}`, last, ...starts(last)].find(fits) ?? "");
  }

  /** On a narrow screen the picture runs off the edge, rather than shrink, and keeps the focused doc in the middle. */
  fit(leastZoom = READABLE_ZOOM) {
    const { x1, y1, w, h } = this.cy.elements().boundingBox();
    if (!w) return;
    const [width, height] = [this.cy.width(), this.cy.height()];
    const zoom = Math.max(leastZoom, Math.min(1.1, (width - 2 * BOX.margin) / w, (height - 2 * BOX.margin) / h));
    const focused = this.cy.$(".focused")[0];
    const left = Math.max(BOX.margin, (width - w * zoom) / 2);
    const x = focused && left + w * zoom > width ? width / 2 - focused.position("x") * zoom : left - x1 * zoom;
    this.cy.viewport({ zoom, pan: { x, y: BOX.margin - y1 * zoom } });
  }

  /** Whether the key means something here. */
  press(key) {
    const middle = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    if (key in PAN_KEYS) this.cy.panBy({ x: PAN_KEYS[key][0], y: PAN_KEYS[key][1] });
    else if (key in ZOOM_KEYS) this.cy.zoom({ level: this.cy.zoom() * ZOOM_KEYS[key], renderedPosition: middle });
    else if (key === "0") this.fit(0);
    else return false;
    return true;
  }

  /** Brings out the box that holds a doc. */
  pointAt(doc) {
    this.point(this.cy.nodes("[docs]").filter((node) => node.data("docs").includes(doc))[0]);
  }

  point(node) {
    this.frame.classList.toggle("pointing", Boolean(node));
    this.frame.title = node?.data("name") ?? "";
    this.cy.batch(() => {
      this.cy.elements().removeClass("dimmed lit");
      node?.closedNeighborhood().addClass("lit").absoluteComplement().not(".title").addClass("dimmed");
    });
  }

  style() {
    const key = (name) => getComputedStyle(document.querySelector(`.legend .${name}`));
    const look = (name) => {
      const { backgroundColor, borderTopColor, borderTopStyle, color } = key(name);
      return { backgroundColor, borderColor: borderTopColor, borderStyle: borderTopStyle, color };
    };
    const { color: quiet, fontFamily } = getComputedStyle(this.frame);
    const line = (color) => ({ lineColor: color, targetArrowColor: color });
    const box = { shape: "round-rectangle", width: BOX.width, height: BOX.height, borderWidth: 1, borderOpacity: 0.6 };
    const text = { label: "data(label)", textValign: "center", fontSize: BOX.font, fontFamily };
    const arrow = { width: 1, opacity: 0.55, curveStyle: "straight", targetArrowShape: "triangle", arrowScale: 0.6 };
    return Object.entries({
      node: { ...box, ...text, ...look("reached"), overlayOpacity: 0 },
      ".folded": { backgroundColor: look("folded").backgroundColor },
      ".unreachable": { borderStyle: "dashed", color: look("unreachable").color },
      ".broken": { borderColor: look("broken").borderColor, borderOpacity: 1, color: look("broken").color },
      ".entry": { backgroundColor: look("entry").backgroundColor, color: look("entry").color },
      ".title": { backgroundOpacity: 0, borderWidth: 0, color: quiet, fontSize: 10, fontWeight: 600, events: "no" },
      edge: { ...arrow, ...line(quiet), sourceEndpoint: "50% 0", targetEndpoint: "-50% 0", events: "no" },
      "edge.back": { sourceEndpoint: "-50% 0", targetEndpoint: "50% 0", opacity: 0.25 },
      "edge.beside": { curveStyle: "unbundled-bezier", controlPointDistances: "data(bow)", targetEndpoint: "50% 0" },
      "edge.mention": { lineStyle: "dashed" },
      "edge.dead": { ...line(look("broken").color), lineStyle: "dashed", opacity: 0.7 },
      "edge.lit": { ...line(look("entry").backgroundColor), opacity: 1 },
      ".dimmed": { opacity: 0.3 },
      "edge.dimmed": { opacity: 0.06 },
    }).map(([selector, style]) => ({ selector, style }));
  }
}

/** One arrow for each pair of boxes whose docs are linked. A box without docs is a broken link of the focused doc. */
function arrowsBetween(nodes) {
  const nodeOf = new Map(nodes.flatMap((node) => (node.data.docs ?? []).map((doc) => [doc, node])));
  const arrows = new Map();
  const join = (from, to, kind) => {
    const id = `${from.data.id}-${to.data.id}`;
    if (arrows.has(id) && kind === "mention") return;
    const way = ["back", "beside", "ahead"][Math.sign(to.position.x - from.position.x) + 1];
    const bow = Math.sign(from.position.y - to.position.y) * (BOX.width / 2 + 30);
    arrows.set(id, { data: { id, source: from.data.id, target: to.data.id, bow }, classes: [way, kind] });
  };
  const focused = nodes.find((node) => node.classes.includes("focused"));
  for (const [doc, from] of nodeOf) {
    for (const { doc: target, kind } of doc.outgoing) {
      const to = nodeOf.get(target);
      if (to && to !== from && (!focused || focused === from || focused === to)) join(from, to, kind);
    }
  }
  for (const node of nodes) if (node.classes.includes("dead")) join(focused, node, "dead");
  return [...arrows.values()];
}
