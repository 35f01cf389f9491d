// Reads a JSON list of charts, and prints how many boxes and arrows Mermaid finds in each.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

const counts = [];
for (const chart of JSON.parse(readFileSync(0, "utf8"))) {
  await mermaid.parse(chart);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(chart);
  counts.push([db.getVertices().size, db.getEdges().length]);
}
console.log(JSON.stringify(counts));
