// While replaying: brings a control under the pointer or gives it the focus, and sets what real input can't.

/** @typedef {{x: number, y: number} | {cover: string}} Reach */

/** The elements of the last view, by handle. @type {Map<string, Element>} */
let elements = new Map();

/** Whether a press at this point would be on the element. @param {Element} element @param {number} x @param {number} y @returns {Reach} */
function reach(element, x, y) {
  let front = document.elementFromPoint(x, y);
  for (let inner; front && (inner = shadowOf(front)?.elementFromPoint(x, y)) && inner !== front; ) front = inner;
  if (upFrom(front).some((at) => at === element || at === labelOf(element))) return { x, y };
  if (!front) return { cover: "the window's edge" };
  return { cover: `a ${front.localName} ${tidy(front instanceof HTMLElement ? front.innerText : "").slice(0, 80)}` };
}

/** @param {string} handle */
function elementOf(handle) {
  const element = elements.get(handle);
  if (!element?.isConnected) throw new Error("it has left the page");
  return element;
}

/** @param {Element} element */
const hasFocus = (element) => Reflect.get(element.getRootNode(), "activeElement") === element;

Object.assign(offered, {
  /** @param {string | null} selector */
  view(selector) {
    const survey = new Survey(selector);
    elements = new Map(survey.controls.map(({ node, element }) => [node.handle, element]));
    return survey.view(() => true);
  },
  /** @param {ShadowRoot} root */
  adopt: (root) => void closedRoots.set(root.host, root),
  /** @param {string} handle @returns {Reach} */
  aim(handle) {
    const element = elementOf(handle);
    let first;
    for (const shape of [element, labelOf(element)]) {
      shape?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      for (const box of shape?.getClientRects() ?? []) {
        const point = reach(element, box.x + box.width / 2, box.y + box.height / 2);
        if (!("cover" in point)) return point;
        first ??= point;
      }
    }
    return first ?? { cover: "something" };
  },
  /** A point in a frame, as its parent sees it. @param {Element} owner @param {{x: number, y: number}} point */
  through(owner, point) {
    const [box, style] = [owner.getBoundingClientRect(), getComputedStyle(owner)];
    const x = box.x + owner.clientLeft + parseFloat(style.paddingLeft) + point.x;
    return reach(owner, x, box.y + owner.clientTop + parseFloat(style.paddingTop) + point.y);
  },
  /** In a page with no doctype, `:hover` by itself matches only links. @param {string} handle */
  hovered: (handle) => elementOf(handle).matches(`${CSS.escape(elementOf(handle).localName)}:hover`),
  /** @param {string} handle @param {"all" | "end" | "keep"} selection */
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
    return options.filter((option) => !option.disabled).map((option) => tidy(option.label));
  },
  /** Sets what can't be typed into, and says whether this is such a field. @param {string} handle @param {string} value */
  set(handle, value) {
    const element = elementOf(handle);
    if (element instanceof HTMLSelectElement) {
      const options = [...element.options];
      const chosen = options.find((option) => tidy(option.label) === value) ?? options.find((option) => option.value === value);
      if (!chosen) return true;
      chosen.selected = true;
    } else if (element instanceof HTMLInputElement && /^(date|time|month|week|range|color)/.test(element.type)) element.value = value;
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
