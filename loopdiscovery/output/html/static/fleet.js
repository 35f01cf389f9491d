// Sorts the table by a column. Without this the page is still whole.
"use strict";

const body = document.querySelector(".fleet tbody");
const headings = [...document.querySelectorAll(".fleet th")];
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(column) {
  const isAscending = headings[column].getAttribute("aria-sort") !== "ascending";
  const key = (row) => row.cells[column].dataset.key;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", isAscending ? "ascending" : "descending");
  body.append(...[...body.rows].sort((one, other) => collator.compare(key(one), key(other)) * (isAscending ? 1 : -1)));
}

headings.forEach((heading, column) => {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: heading.textContent });
  button.addEventListener("click", () => sortBy(column));
  heading.replaceChildren(button);
});
