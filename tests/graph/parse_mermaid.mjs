// Reads a JSON list of charts, and prints whether Mermaid accepts each.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

const accepted = [];
for (const chart of JSON.parse(readFileSync(0, "utf8"))) {
  accepted.push(Boolean(await mermaid.parse(chart, { suppressErrors: true })));
}
console.log(JSON.stringify(accepted));
