// The theme switch, the copy buttons and the mark in the navigation. Without them the page is still whole.
"use strict";

function setUpTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    button.setAttribute("aria-pressed", isDark);
    document.dispatchEvent(new Event("themechange"));
  };
  button.addEventListener("click", () => choose(button.getAttribute("aria-pressed") !== "true"));
  system.addEventListener("change", () => choose(system.matches));
  choose(system.matches);
  button.hidden = false;
}

function setUpCopying(patch) {
  const button = patch.querySelector("button");
  const label = button.textContent;
  // The download link has the exact text; the lines on show have lost their carriage returns.
  const { href } = patch.querySelector("a[download]");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(decodeURIComponent(href.slice(href.indexOf(",") + 1)));
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not allowed: use Download";
    }
    setTimeout(() => (button.textContent = label), 2500);
  });
  button.hidden = false;
}

function markCurrentSection() {
  const observer = new IntersectionObserver(
    (entries) => {
      const current = entries.find((entry) => entry.isIntersecting)?.target;
      if (!current) return;
      document.querySelector("nav [aria-current]")?.removeAttribute("aria-current");
      document.querySelector(`nav [href="#${current.id}"]`).setAttribute("aria-current", "true");
    },
    { rootMargin: "-15% 0px -80%" },
  );
  document.querySelectorAll("section").forEach((section) => observer.observe(section));
}

setUpTheme();
document.querySelectorAll(".patch").forEach(setUpCopying);
markCurrentSection();
