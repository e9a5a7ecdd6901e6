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

/**
 * Its own text, without its children's.
 * @param {Element} element
 */
const ownText = (element) =>
  oneLine([...element.childNodes].map((child) => (child instanceof Text ? child.data : "")).join(""));

/** @param {Element} element */
const shownText = (element) => oneLine(element instanceof HTMLElement ? element.innerText : element.textContent);

/** @param {Element} element */
const classText = (element) => element.getAttribute("class") ?? "";

/**
 * The item of a list that the element is in: a row, or else the first box that has siblings of its own kind.
 * @param {Element} element
 */
function listItemOf(element) {
  const hasSiblingLikeIt = (/** @type {Element} */ at) =>
    [at.previousElementSibling, at.nextElementSibling].some(
      (other) => other?.localName === at.localName && at.classList.length && other.classList[0] === at.classList[0],
    );
  const marked = "[draggable=true]:not(a,img),li,tr,[role=row],[role=listitem],[role=option]";
  const boxes = [...ancestorsOf(element)].filter(shownText);
  return boxes.find((at) => at.matches(marked)) ?? boxes.find(hasSiblingLikeIt) ?? boxes[0] ?? element;
}

/**
 * The nearest sibling in one direction that takes up room.
 * @param {Element} element
 * @param {"previousElementSibling" | "nextElementSibling"} direction
 */
function shownSibling(element, direction) {
  let sibling = element[direction];
  while (sibling && !(isShown(sibling) && sibling.localName === element.localName)) sibling = sibling[direction];
  return sibling;
}
