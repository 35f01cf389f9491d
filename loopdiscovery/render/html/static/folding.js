// Groups docs into boxes that fit the picture. A box is an array of docs in the order of their paths.
"use strict";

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
  const run = (_, index) => boxes.slice(index * size, (index + 1) * size).flat();
  return Array.from({ length: Math.ceil(boxes.length / size) }, run);
}

/** Opens folders while there is room: those nearest to an entry point first, then the smallest. */
function fold(docs, limit) {
  if (docs.length <= limit) return docs.map((doc) => [doc]);
  let waiting = children(docs);
  if (waiting.length > limit) {
    const reached = waiting.filter((box) => nearest(box) < Infinity);
    const apart = reached.length <= limit / 2 ? reached : [];
    return [...apart, ...runs(waiting.filter((box) => !apart.includes(box)), Math.floor(limit / 2))];
  }
  const closed = [];
  while (waiting.length) {
    const [box, ...rest] = waiting.sort((a, b) => nearest(a) - nearest(b) || a.length - b.length);
    const parts = nearest(box) < Infinity ? children(box) : [box];
    const opens = parts.length > 1 && closed.length + rest.length + parts.length <= limit;
    if (!opens) closed.push(box);
    waiting = opens ? [...rest, ...parts] : rest;
  }
  return closed.sort((a, b) => a[0].id - b[0].id);
}

/** What a box is called inside `folder`: a file, a subfolder, or the two ends of a run. */
function nameOf(box, folder = "") {
  const own = box.length === 1 ? box[0].path : sharedFolder(box);
  if (own !== folder) return own.slice(folder.length);
  const end = (doc) => doc.path.slice(folder.length).split("/")[0].slice(0, 9);
  return `${end(box[0])} \u2026 ${end(box.at(-1))}`;
}
