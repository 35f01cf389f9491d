// The theme switch, copying, and finding one's way. Without them the page is still whole.
"use strict";

const THEME_KEY = "loopdiscovery-theme";

/** A browser may refuse storage to a file, and then the choice lasts until the page is closed. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setUpTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    button.setAttribute("aria-pressed", isDark);
    document.dispatchEvent(new Event("themechange"));
  };
  const restore = () => {
    const kept = withStorage((storage) => storage.getItem(THEME_KEY));
    choose(kept ? kept === "dark" : system.matches);
  };
  button.addEventListener("click", () => {
    choose(button.getAttribute("aria-pressed") !== "true");
    withStorage((storage) => storage.setItem(THEME_KEY, document.documentElement.dataset.theme));
  });
  system.addEventListener("change", restore);
  restore();
  button.hidden = false;
}

function setUpCopying(patch) {
  const button = patch.querySelector("button");
  const label = button.textContent;
  // The download link has the exact text; the lines on show have lost their carriage returns.
  const { href } = patch.querySelector("a[download]");
  const exact = () => decodeURIComponent(href.slice(href.indexOf(",") + 1));
  // A selection also ends before the last newline, without which Git calls the patch corrupt.
  document.addEventListener("copy", (event) => {
    const letters = (text) => text.replace(/\s/g, "");
    if (letters(String(getSelection())) !== letters(patch.querySelector("pre").textContent)) return;
    event.clipboardData.setData("text/plain", exact());
    event.preventDefault();
  });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(exact());
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not allowed: use Download";
    }
    setTimeout(() => (button.textContent = label), 2500);
  });
  button.hidden = false;
}

/** The current section is the last whose title has reached the bar. */
function markCurrentSection() {
  const bar = document.querySelector("nav ul");
  const line = bar.getBoundingClientRect().bottom + 60;
  const sections = [...document.querySelectorAll("section")];
  const current = sections.findLast((section) => section.getBoundingClientRect().top <= line) ?? sections[0];
  const link = bar.querySelector(`[href="#${current.id}"]`);
  if (link.hasAttribute("aria-current")) return;
  bar.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  bar.scrollLeft = link.offsetLeft - (bar.clientWidth - link.offsetWidth) / 2;
}

/** Opens the row that a link leads to, and what it is folded in. */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const row = target?.matches("tr") ? target.querySelector("details") : target;
  for (let fold = row?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

setUpTheme();
document.querySelectorAll(".patch").forEach(setUpCopying);
addEventListener("click", (event) => reveal(event.target.closest("a[href^='#']")?.hash ?? ""));
addEventListener("scroll", markCurrentSection);
reveal(location.hash);
markCurrentSection();
