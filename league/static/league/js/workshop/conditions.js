// Shows an element with data-shown-if="field=value" only while its form has that value.

function applyConditions() {
  for (const element of document.querySelectorAll("[data-shown-if]")) {
    const [field, value] = element.dataset.shownIf.split("=");
    const holds = new FormData(element.closest("form")).getAll(field).includes(value);
    // A field that needs correcting must stay in sight, or the form could never be sent.
    element.hidden = !holds && !element.querySelector(":invalid, .errorlist");
  }
}

document.addEventListener("change", applyConditions);
applyConditions();
