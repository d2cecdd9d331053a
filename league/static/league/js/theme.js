// A classic script in the head, so that a chosen theme is set before the first paint.
(() => {
  const root = document.documentElement;
  const remember = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null; // Storage is blocked: the choice lasts for this page only.
    }
  };
  const chosen = remember((storage) => storage.getItem("theme"));
  if (chosen) root.dataset.theme = chosen;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    remember((storage) => storage.setItem("theme", root.dataset.theme));
  });
})();
