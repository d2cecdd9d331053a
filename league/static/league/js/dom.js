// Small helpers for building and moving elements.

/** An element with attributes and children. Strings become text, never markup. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== null && child !== false));
  return element;
}

/** The value that a template passed with `json_script`. */
export const readJson = (id) => JSON.parse(document.getElementById(id).textContent);

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export const motionAllowed = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Where each of `elements` is on screen, by the value of its `data-<key>`. */
export function positions(elements, key) {
  return new Map([...elements].map((each) => [each.dataset[key], each.getBoundingClientRect()]));
}

/** The CSS transform that lays `element` over the rectangle `box`. */
export function transformTo(element, box, { resize = true } = {}) {
  const now = element.getBoundingClientRect();
  const x = box.left + box.width / 2 - (now.left + now.width / 2);
  const y = box.top + box.height / 2 - (now.top + now.height / 2);
  return `translate(${x}px, ${y}px) scale(${resize && now.width ? box.width / now.width : 1})`;
}

/** Slides `element` from the rectangle `box` to where it now stands. */
export function slideFrom(element, box, duration, options) {
  const transform = [transformTo(element, box, options), "none"];
  element.animate({ transform }, { duration, easing: "cubic-bezier(.2, .7, .2, 1)" });
}
