// While replaying: brings a control under the pointer or gives it the focus, and sets what real input can't.

/** @typedef {{x: number, y: number} | {cover: string}} HitTest The point, or what covers it. */

/**
 * The elements of the last view, by handle.
 * @type {Map<string, Element>}
 */
let elements = new Map();

/**
 * Whether a press at this point would be on the element.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 * @returns {HitTest}
 */
function hitTest(element, x, y) {
  let front = document.elementFromPoint(x, y);
  while (front) {
    const inner = shadowOf(front)?.elementFromPoint(x, y);
    if (!inner || inner === front) break;
    front = inner;
  }
  if (ancestorsOf(front).some((at) => at === element || at === labelOf(element))) return { x, y };
  if (!front) return { cover: "the window's edge" };
  return { cover: `a ${front.localName} ${oneLine(front instanceof HTMLElement ? front.innerText : "").slice(0, 80)}` };
}

/** @param {string} handle */
function elementOf(handle) {
  const element = elements.get(handle);
  if (!element?.isConnected) throw new Error("it has left the page");
  return element;
}

/** @param {Element} element */
const hasFocus = (element) => Reflect.get(element.getRootNode(), "activeElement") === element;

Object.assign(api, {
  /** @param {string | null} selector */
  view(selector) {
    const scan = new PageScan(selector);
    elements = new Map(scan.controls.map(({ node, element }) => [node.handle, element]));
    return scan.view(() => true);
  },
  /** @param {ShadowRoot} root */
  addClosedRoot: (root) => void closedRoots.set(root.host, root),
  /**
   * Scrolls to the element, and finds a point on it or its label that nothing covers.
   * @param {string} handle
   * @returns {HitTest}
   */
  aim(handle) {
    const element = elementOf(handle);
    let firstCover;
    for (const shape of [element, labelOf(element)]) {
      shape?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      for (const box of shape?.getClientRects() ?? []) {
        const point = hitTest(element, box.x + box.width / 2, box.y + box.height / 2);
        if (!("cover" in point)) return point;
        firstCover ??= point;
      }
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
  hovered: (handle) => elementOf(handle).matches(`${CSS.escape(elementOf(handle).localName)}:hover`),
  /**
   * @param {string} handle
   * @param {"all" | "end" | "keep"} selection
   */
  focus(handle, selection) {
    const element = elementOf(handle);
    if (element instanceof HTMLElement) element.focus();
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
      const options = [...element.options];
      const chosen =
        options.find((option) => oneLine(option.label) === value) ?? options.find((option) => option.value === value);
      if (!chosen) return true;
      chosen.selected = true;
    } else if (element instanceof HTMLInputElement && /^(date|time|month|week|range|color)/.test(element.type))
      element.value = value;
    else return false;
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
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
