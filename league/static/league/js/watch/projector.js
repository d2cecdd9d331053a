// A league's page as one screen for a projector. `?projector` opens the page in this mode.

import { FeaturedTable } from "./featured.js";

const page = document.documentElement;
const button = document.querySelector("[data-projector]");
const isOn = () => page.classList.contains("projecting");

function project(on) {
  page.classList.toggle("projecting", on);
  button.textContent = on ? "Leave full screen" : "Full screen";
  if (!on && document.fullscreenElement) document.exitFullscreen();
}

button.addEventListener("click", () => {
  project(!isOn());
  // Where the browser refuses, the layout alone still fills its window.
  if (isOn()) page.requestFullscreen?.().catch(() => {});
});
document.addEventListener("fullscreenchange", () => document.fullscreenElement || project(false));
document.addEventListener("keydown", ({ key }) => key === "Escape" && project(false));

project(new URLSearchParams(location.search).has("projector"));
new FeaturedTable(document.querySelector("[data-featured]")).run();
