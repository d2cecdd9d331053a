// The league form: choosing entrants among hundreds of bots.

import "./conditions.js";

function choosingEntrants(picker) {
  const filter = picker.querySelector("[type=search]");
  const tiles = [...picker.querySelectorAll(".choices label")];
  const count = () => {
    const chosen = tiles.filter((tile) => tile.control.checked).length;
    picker.querySelector("[data-count]").textContent = `${chosen} of ${tiles.length} chosen`;
  };

  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const tile of tiles) tile.hidden = !tile.textContent.toLowerCase().includes(wanted);
  });
  filter.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
  for (const button of picker.querySelectorAll("[data-tick]")) {
    button.addEventListener("click", () => {
      for (const tile of tiles) if (!tile.hidden) tile.control.checked = button.dataset.tick === "all";
      count();
    });
  }
  picker.addEventListener("change", count);
  count();
}

const picker = document.getElementById("picker");
if (picker) choosingEntrants(picker);

// A ladder is meant to be open, so choosing one suggests that.
document.querySelector("[name=kind][value=ladder]")?.addEventListener("change", ({ target }) => {
  target.form.elements.open_entry.checked = true;
});
