// Groups docs into boxes that fit the picture. A box is an array of docs in the order of their paths.
"use strict";

const byPath = (a, b) => a.id - b.id;

/** With its trailing slash. */
function sharedFolder(docs) {
  let folder = docs[0].path.slice(0, docs[0].path.lastIndexOf("/") + 1);
  while (!docs.every((doc) => doc.path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

/** Steps from an entry point to the nearest doc of a box. */
function nearest(docs) {
  return docs.reduce((least, doc) => Math.min(least, doc.depth ?? Infinity), Infinity);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

/** One box for each file and subfolder. */
function children(docs) {
  const start = sharedFolder(docs).length;
  return groupBy(docs, (doc) => doc.path.slice(start).split("/")[0]);
}

/** Too many siblings are joined into alphabetical runs, which open like folders. */
function runs(boxes, limit) {
  const size = Math.ceil(boxes.length / limit);
  const run = (_, index) =>
    boxes
      .slice(index * size, (index + 1) * size)
      .flat()
      .sort(byPath);
  return Array.from({ length: Math.ceil(boxes.length / size) }, run);
}

/** Opens folders while there is room: those nearest to an entry point first, then the largest. */
function fold(docs, limit) {
  if (docs.length <= limit) return docs.map((doc) => [doc]);
  let top = children(docs);
  const files = top.filter((box) => box.length === 1);
  if (top.length > limit && files.length > 1 && files.length < top.length) {
    top = [files.flat(), ...top.filter((box) => box.length > 1)];
  }
  if (top.length > limit) return runs(top, limit);
  const queued = (box) => ({ box, depth: nearest(box), parts: children(box) });
  const waiting = top.map(queued);
  const closed = [];
  while (waiting.length) {
    const { box, parts } = waiting.sort((a, b) => a.depth - b.depth || b.box.length - a.box.length).shift();
    if (parts.length > 1 && closed.length + waiting.length + parts.length <= limit) waiting.push(...parts.map(queued));
    else closed.push(box);
  }
  return closed.sort((a, b) => byPath(a[0], b[0]));
}

/** Each box is named from `folder` on: as a file, as a subfolder, or by the two ends of its run. */
function foldAndName(docs, limit, folder) {
  const top = docs.length ? sharedFolder(docs) : "";
  const end = (doc) => doc.path.slice(top.length).match(/^.[^/.]{0,11}/su)[0];
  return fold(docs, limit).map((box) => {
    const own = box.length === 1 ? box[0].path : sharedFolder(box);
    const run = own === top ? `${end(box[0])} \u2026 ${end(box.at(-1))}` : "";
    return { docs: box, name: own.slice(folder.length) + run };
  });
}
