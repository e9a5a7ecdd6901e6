// What all parts of the page script share. They run in every frame, in an isolated world, joined inside one function.
// They describe what is there and what the user does, and decide nothing.

/** The functions that wb-record calls. */
const api = {};
/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/**
 * One line of at most 300 characters.
 * @param {string | null | undefined} text
 */
const oneLine = (text) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, 300).toWellFormed();

/**
 * Its role or name as the browser gives it to screen readers.
 * @param {Element} element
 * @param {"Role" | "Name"} what
 */
const computed = (element, what) => oneLine(Reflect.get(element, `computed${what}`));

/** @param {Element} element */
const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);

/** @param {Element} element */
const labelOf = (element) => (element instanceof HTMLInputElement ? element.labels?.[0] : undefined);

/**
 * The element and its ancestors, through slots and shadow roots.
 * @param {Element | null} element
 */
function* ancestorsOf(element) {
  for (let at = element; at;) {
    yield at;
    at = at.assignedSlot ?? at.parentElement ?? (at.parentNode instanceof ShadowRoot ? at.parentNode.host : null);
  }
}

/** @param {Element} element */
function isShown(element) {
  const box = element.getBoundingClientRect();
  return box.width > 0 && box.height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/**
 * Runs `install` now and after each `document.open()`, which removes every listener.
 * @param {() => void} install
 */
function keepInstalled(install) {
  install();
  new MutationObserver(install).observe(document, { childList: true });
}
