// While replaying: brings a control under the pointer or gives it the focus, and sets what real input can't.

/** @typedef {{x: number, y: number} | {cover: string}} HitTest The point, or what covers it. */

/**
 * The elements of the last view, by handle.
 * @type {Map<string, Element>}
 */
let elements = new Map();
/** @type {Map<Element, Described>} */
let nodes = new Map();

/**
 * What the pointer was last brought to, and where that was.
 * @type {{element: Element, box: DOMRect} | null}
 */
let aimedAt = null;
/** A control that grows under the pointer shifts by less. */
const MOVE_PIXELS = 3;

/** Where to try a press in a box, as shares of its width and height. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.02, 0.5],
  [0.98, 0.5],
  [0.5, 0.97],
  [0.98, 0.97],
  [0.5, 0.02],
];

/**
 * The innermost element at a point, also inside shadow roots.
 * @param {number} x
 * @param {number} y
 */
function frontAt(x, y) {
  let front = document.elementFromPoint(x, y);
  while (front) {
    const inner = shadowOf(front)?.elementFromPoint(x, y);
    if (!inner || inner === front) break;
    front = inner;
  }
  return front;
}

/**
 * Whether a press at this point would be on the element.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 * @returns {HitTest}
 */
function hitTest(element, x, y) {
  const front = frontAt(x, y);
  const shapes = new Set([element, labelOf(element), surfaceOf(element)]);
  if (ancestorsOf(front).some((at) => shapes.has(at))) return { x, y };
  if (element === document.body && front === document.documentElement) return { x, y };
  // An element that takes no pointer events leaves them to the box that it is in.
  if (front && front.contains(element) && getComputedStyle(element).pointerEvents === "none") return { x, y };
  if (!front) return { cover: "the window's edge" };
  return { cover: `a ${front.localName} ${oneLine(front instanceof HTMLElement ? front.innerText : "").slice(0, 80)}` };
}

/** @param {string} handle */
function elementOf(handle) {
  const element = elements.get(handle);
  if (!element?.isConnected) throw new Error("it has left the page");
  return element;
}

/**
 * The element that takes the keys for it: itself, or the cell or option that it is the text of.
 * @param {Element} element
 */
const focusableOf = (element) =>
  element.matches("a[href],button,input,select,textarea,summary,[contenteditable]")
    ? element
    : (element.closest("[tabindex]") ?? element);

/** @param {Element} element */
const hasFocus = (element) => Reflect.get(element.getRootNode(), "activeElement") === focusableOf(element);

/**
 * A point on the element that nothing covers. In a box with other things in it, that is a blank spot.
 * @param {Element} element
 * @param {Element} shape
 * @returns {HitTest}
 */
function freePoint(element, shape) {
  const isBox = nodes.get(element)?.role === "generic" && element.querySelector(CONTROLS) !== null;
  const isText = nodes.get(element)?.role === "text" && element.querySelector(CONTROLS) !== null;
  const needsBlank = isBox || isText;
  let firstCover;
  for (const box of (element === document.body ? document.documentElement : shape).getClientRects()) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of needsBlank ? SPOTS : SPOTS.slice(0, 3)) {
      const [x, y] = [left + width * across, top + height * down];
      const point = hitTest(element, x, y);
      const front = frontAt(x, y);
      if (!("cover" in point) && !(needsBlank && front !== element && front !== document.documentElement)) return point;
      if ("cover" in point) firstCover ??= point;
    }
  }
  return firstCover ?? { cover: "something" };
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} labels One on each line.
 */
function choose(select, labels) {
  const options = [...select.options];
  const named = (/** @type {string} */ label) =>
    options.find((option) => oneLine(option.label) === label) ?? options.find((option) => option.value === label);
  const chosen = labels.split("\n").map(named);
  if (chosen.includes(undefined)) return false;
  for (const option of options) option.selected = chosen.includes(option);
  return true;
}

function markIfMoved() {
  const node = aimedAt && nodes.get(aimedAt.element);
  if (!aimedAt || !node) return;
  const { x, y } = aimedAt.element.getBoundingClientRect();
  node.hasMoved = Math.hypot(x - aimedAt.box.x, y - aimedAt.box.y) > MOVE_PIXELS;
}

Object.assign(api, {
  /**
   * @param {string | null} selector
   * @param {string | null} extra
   * @param {string[]} roles Those of the targets.
   * @param {string[]} names Lower-case words, of which a text has one if it is a target. With none, any may be.
   */
  view(selector, extra, roles, names) {
    const scan = new PageScan(selector, extra);
    elements = new Map(scan.controls.map(({ node, element }) => [node.handle, element]));
    nodes = scan.nodes;
    markIfMoved();
    const mayBeNamed = (/** @type {Described} */ node) =>
      !names.length || names.some((word) => node.name.toLowerCase().includes(word));
    return scan.view((node) => roles.includes(node.role) && (node.role !== "text" || mayBeNamed(node)), true);
  },
  /** @param {ShadowRoot} root */
  addClosedRoot: (root) => void closedRoots.set(root.host, root),
  /**
   * Finds a point on the element or its label that nothing covers. It scrolls only if it must, which closes menus.
   * @param {string} handle
   * @returns {HitTest}
   */
  aim(handle) {
    const element = elementOf(handle);
    let firstCover;
    for (const shape of [surfaceOf(element) ?? element, labelOf(element)].filter((found) => found !== undefined)) {
      let point = freePoint(element, shape);
      if ("cover" in point) {
        shape.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
        point = freePoint(element, shape);
      }
      aimedAt = { element, box: element.getBoundingClientRect() };
      if (!("cover" in point)) return point;
      firstCover ??= point;
    }
    return firstCover ?? { cover: "something" };
  },
  /**
   * A point in a frame, as its parent sees it.
   * @param {Element} owner
   * @param {{x: number, y: number}} point
   */
  pointInParent(owner, point) {
    const box = owner.getBoundingClientRect();
    const style = getComputedStyle(owner);
    const x = box.x + owner.clientLeft + parseFloat(style.paddingLeft) + point.x;
    return hitTest(owner, x, box.y + owner.clientTop + parseFloat(style.paddingTop) + point.y);
  },
  /**
   * In a page with no doctype, `:hover` by itself matches only links.
   * @param {string} handle
   */
  hovered(handle) {
    const element = elementOf(handle);
    if (element === document.body || getComputedStyle(element).pointerEvents === "none") return true;
    const shape = surfaceOf(element) ?? element;
    return shape.matches(`${CSS.escape(shape.localName)}:hover`);
  },
  /** @param {string} handle */
  element: elementOf,
  /**
   * @param {string} handle
   * @param {"all" | "end" | "keep"} selection
   */
  focus(handle, selection) {
    const element = elementOf(handle);
    const focusable = focusableOf(element);
    // A frame's body is its active element even while the focus is in another frame.
    if (!document.hasFocus()) window.focus();
    if (focusable instanceof HTMLElement && !hasFocus(element)) focusable.focus({ preventScroll: true });
    // Such an editor keeps its own selection, which only keys can set.
    if (surfaceOf(element)) return hasFocus(element) && "drawn";
    if (selection !== "keep" && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) {
      if (selection === "all") element.select();
      else element.setSelectionRange(element.value.length, element.value.length);
    } else if (selection !== "keep") {
      getSelection()?.selectAllChildren(element);
      if (selection === "end") getSelection()?.collapseToEnd();
    }
    return hasFocus(element);
  },
  /** @param {string} handle */
  blur(handle) {
    const element = elementOf(handle);
    if (element instanceof HTMLInputElement) element.blur();
  },
  /** @param {string} handle */
  options(handle) {
    const element = elementOf(handle);
    const options = element instanceof HTMLSelectElement ? [...element.options] : [];
    return options.filter((option) => !option.disabled).map((option) => oneLine(option.label));
  },
  /**
   * Sets what can't be typed into, and says whether this is such a field.
   * @param {string} handle
   * @param {string} value
   */
  set(handle, value) {
    const element = elementOf(handle);
    if (element instanceof HTMLSelectElement) {
      if (!choose(element, value)) return true;
    } else if (element instanceof HTMLInputElement && /^(date|time|month|week|range|color)/.test(element.type))
      element.value = value;
    else return false;
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  },
  /**
   * The value of a slider that the page draws itself, which only keys can set.
   * @param {string} handle
   */
  sliderValue(handle) {
    const element = elementOf(handle);
    return isSlider(element) ? Number(element.getAttribute("aria-valuenow")) : null;
  },
  /** Scrolls each box that can go further by one view, and says whether any could. */
  scroll() {
    const boxes = [...document.querySelectorAll("*")].filter((box) => box.scrollHeight > box.clientHeight + 1);
    const moved = boxes.filter((box) => {
      const before = box.scrollTop;
      box.scrollBy({ top: box.clientHeight * 0.9, behavior: "instant" });
      return box.scrollTop !== before;
    });
    return moved.length > 0;
  },
});
