// Keeps server-rendered fragments fresh.
//
//   <div data-live="/ws/site/" data-after="41">                 a socket, and where the page stands
//     <ul id="results" data-refresh="match.finished league.*">  refetched on these event types
//
// A fragment may add data-src (where to fetch it; by default this page), data-every (the least
// milliseconds between fetches) and data-when ("match=7": only events with that field). Children
// with data-key slide to their new places.

import { motionAllowed, positions, sleep, slideFrom } from "./dom.js";
import { LiveSocket } from "./socket.js";

const DEFAULT_EVERY_MS = 1000;
const RETRY_MS = 3000;
const FOCUSABLE = "a, button, summary, [tabindex]";
const sources = new Map();

export function goLive(root) {
  const fragments = () => [root, ...root.querySelectorAll("[data-refresh]")].filter(isFragment);
  let hasDropped = false;
  return new LiveSocket(root.dataset.live, {
    after: Number(root.dataset.after ?? 0),
    onEvent(event) {
      root.dispatchEvent(new CustomEvent("live:event", { detail: event, bubbles: true }));
      fragments().filter((fragment) => wants(fragment, event)).forEach(refresh);
    },
    onStatus(status) {
      // After a long absence the log may no longer hold all that was missed.
      if (status === "open" && hasDropped) fragments().forEach(refresh);
      hasDropped = status === "dropped";
    },
  });
}

const isFragment = (element) => element.matches("[id][data-refresh]");

function wants(fragment, event) {
  const [field, value] = fragment.dataset.when?.split("=") ?? [];
  if (field && ![event[field]].flat().map(String).includes(value)) return false;
  return fragment.dataset.refresh
    .split(/\s+/)
    .some((type) => (type.endsWith("*") ? event.type.startsWith(type.slice(0, -1)) : type === event.type));
}

/** Fetches `fragment` again soon. Fragments with one source share one request. */
export function refresh(fragment) {
  const url = fragment.dataset.src ?? location.pathname + location.search;
  if (!sources.has(url)) sources.set(url, { stale: new Set(), busy: false });
  const source = sources.get(url);
  source.stale.add(fragment.id);
  if (!source.busy) drain(url, source, Number(fragment.dataset.every ?? DEFAULT_EVERY_MS));
}

async function drain(url, source, every) {
  source.busy = true;
  await sleep(30); // Let the rest of a burst of events arrive.
  while (source.stale.size) {
    if (document.hidden) {
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    }
    const ids = [...source.stale];
    source.stale.clear();
    const asked = performance.now();
    const page = await fetchPage(url);
    for (const id of ids) {
      const [shown, fresh] = [document.getElementById(id), page?.getElementById(id)];
      if (!page || isInUse(shown)) source.stale.add(id);
      else if (shown && fresh) swap(shown, fresh);
    }
    // A slow answer means a busy site, so ask less often.
    await sleep(page ? Math.max(every, Math.min(2 * (performance.now() - asked), RETRY_MS)) : RETRY_MS);
  }
  source.busy = false;
}

/** The parsed answer, or null when it is worth asking again. */
async function fetchPage(url) {
  try {
    const response = await fetch(url, { cache: "no-store" });
    if (response.status >= 500 || response.status === 429) return null;
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

/** Replacing it now would lose what is being typed, or the click that has begun. */
function isInUse(fragment) {
  return Boolean(fragment?.querySelector(":is(input, select, textarea):focus, :is(a, button):active"));
}

/** Replaces a fragment, keeping the reader's focus, scroll positions and open details. */
function swap(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  const carry = (selector, read, write) => {
    const values = [...shown.querySelectorAll(selector)].map(read);
    return () => fresh.querySelectorAll(selector).forEach((each, i) => values[i] && write(each, values[i]));
  };
  const restorers = [
    carry("details", (each) => each.open, (each) => (each.open = true)),
    carry(".scroll", (each) => each.scrollLeft, (each, left) => (each.scrollLeft = left)),
    carry(FOCUSABLE, (each) => each === document.activeElement, (each) => each.focus({ preventScroll: true })),
  ];
  const before = positions(shown.querySelectorAll("[data-key]"), "key");
  shown.replaceWith(fresh);
  restorers.forEach((restore) => restore());
  window.htmx?.process(fresh);
  if (motionAllowed()) showChanges(fresh, before);
  fresh.dispatchEvent(new CustomEvent("live:refreshed", { bubbles: true }));
}

function showChanges(fragment, before) {
  for (const row of fragment.querySelectorAll("[data-key]")) {
    const box = before.get(row.dataset.key);
    if (box) slideFrom(row, box, 500, { resize: false });
    else row.animate({ backgroundColor: ["#f2b63240", "transparent"] }, 1200);
  }
}
