// While recording: clicks, what was pointed at to bring their targets out, and drags.

/** A pointer that travels further between press and release has dragged. */
const DRAG_PIXELS = 16;
/** A list takes a moment to put a dropped item in its place. */
const DROP_MS = 250;

/**
 * @typedef {object} Press
 * @property {MouseEvent} event
 * @property {Element} item The list item that it is in, with where that was.
 * @property {string} label
 * @property {Element | null} list
 * @property {Element | null} previous
 * @property {boolean} isNativeDrag
 * @property {Element[]} [droppedOn] What was under the pointer at the release, the topmost first.
 */

/**
 * The press that was last reported as a click.
 * @type {Press | null}
 */
let lastPress = null;
/**
 * What the pointer has been over since the last press.
 * @type {Element[]}
 */
let pointerPath = [];
/**
 * What was shown before the pointer moved on, and so needs no pointing.
 * @type {Set<Element>}
 */
let shownAtRest = new Set();

/** @param {Element} element */
function notePointedAt(element) {
  if (pointerPath.at(-1) !== element) pointerPath = [...pointerPath.slice(-50), element];
}

/** @param {PageScan} scan */
function noteShownAtRest(scan) {
  if (!pointerPath.length || !shownAtRest.size) shownAtRest = new Set(scan.nodes.keys());
}

/**
 * The controls that open the menus which the element is in, the outermost first.
 * @param {Element} element
 * @param {boolean} isByStyleAlone It came out although the document did not change.
 */
function openersOf(element, isByStyleAlone) {
  const scanned = [...(lastScan?.nodes ?? [])];
  const wasShown = (/** @type {Element} */ box) => shownAtRest.values().some((shown) => box.contains(shown));
  const isPopup = (/** @type {Element} */ box) => /absolute|fixed/.test(getComputedStyle(box).position);
  const fresh = [];
  for (const at of ancestorsOf(element)) {
    if (at === document.body || wasShown(at)) break;
    fresh.unshift(at);
  }
  if (fresh.some((box) => box.matches("dialog,[role=dialog],[role=alertdialog],[role=listbox]"))) return [];
  const menus = fresh.filter((box, at) => (at === 0 && isByStyleAlone) || (isPopup(box) && box !== element));
  const openers = menus.map((menu) => {
    const pointed = pointerPath.findLast((at) => !menu.contains(at) && lastScan?.nodeAt(at));
    const inParent = scanned.find(([at, node]) => node.name && menu.parentElement?.contains(at) && !menu.contains(at));
    const isBeside = pointed && (menu.parentElement?.contains(pointed) || !inParent);
    return isBeside ? lastScan?.nodeAt(pointed) : inParent?.[1];
  });
  return [...new Set(openers)].filter((node) => node !== undefined);
}

/**
 * The first text of an item, by which it is known.
 * @param {Element} item
 */
function firstTextIn(item) {
  const isLabel = (/** @type {Described} */ node) =>
    /[\p{L}\p{N}]/u.test(node.name) && /^(text|link|option)$/.test(node.role);
  return [...(lastScan?.nodes ?? [])].find(([at, node]) => item.contains(at) && isLabel(node));
}

/**
 * @param {MouseEvent} event
 * @param {Element} element
 */
function onPointerDown(event, element) {
  reportDrop();
  lastPress = null;
  // Each of these reports its new value instead.
  if (element.closest("select,input[type=range]")) return;
  const isOnScrollbar =
    element.scrollHeight > element.clientHeight && element.clientWidth > 0 && event.offsetX >= element.clientWidth;
  if (isOnScrollbar) return onScroll();
  const isByStyleAlone = !hasChanged && lastScan !== null && !lastScan.nodeAt(element);
  const node = beginAction(element);
  const openers =
    node && !node.choice && !node.calendar && !node.field && pointerPath.length > 1
      ? openersOf(element, isByStyleAlone)
      : [];
  pointerPath = [];
  noteTouch(element, node);
  const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.button === 1;
  if (element.matches("canvas") && !node?.field) sendGap("a click on a canvas");
  else if (isModified && !node?.field) sendGap("a click with the middle button, or with a key held down");
  else if (node && event.button <= 2) {
    sendAction({ kind: event.button === 2 ? "right-click" : "click" }, node);
    if (openers.length) send({ kind: "pointed-at", nodes: openers });
    if (node.field || event.button !== 0) return;
    const item = listItemOf(element);
    const label = firstTextIn(item)?.[1].name ?? "";
    lastPress = {
      event,
      item,
      label,
      list: item.parentElement,
      previous: shownSibling(item, "previousElementSibling"),
      isNativeDrag: false,
    };
  }
}

function onDragStart() {
  if (lastPress) lastPress.isNativeDrag = true;
}

/**
 * @param {DragEvent} event
 * @param {Element} element
 */
function onDrop(event, element) {
  const names = [...(event.dataTransfer?.files ?? [])].map((file) => file.name);
  if (lastPress?.isNativeDrag) onRelease(event);
  else if (names.length) send({ kind: "uploaded", node: beginAction(element), names, dropped: true });
}

/** @param {MouseEvent} event */
function onRelease(event) {
  endTouch();
  if (!lastPress || lastPress.droppedOn) return;
  const distance = Math.hypot(event.clientX - lastPress.event.clientX, event.clientY - lastPress.event.clientY);
  if (distance <= DRAG_PIXELS && !lastPress.isNativeDrag) {
    lastPress = null;
    return;
  }
  lastPress.droppedOn = document.elementsFromPoint(event.clientX, event.clientY);
  setTimeout(reportDrop, DROP_MS);
}

/**
 * Where the item has ended. That, and not the pointer's way, is what a replay brings about.
 * @param {Press} press
 * @returns {{to: Element, side: string} | undefined}
 */
function destinationOf({ item, label, list, previous, droppedOn = [] }) {
  const drawnAgain = [...(lastScan?.nodes ?? [])].find(([, node]) => label && node.name === label)?.[0];
  const now = item.isConnected ? item : drawnAgain && listItemOf(drawnAgain);
  if (now?.parentElement && isShown(now)) {
    const [before, after] = [shownSibling(now, "previousElementSibling"), shownSibling(now, "nextElementSibling")];
    const isInSameList = now.parentElement === list || !list?.isConnected;
    const hasMoved = !isInSameList || (before && shownText(before)) !== (previous && shownText(previous));
    const neighbour = isInSameList ? (before ?? after) : after;
    const text = neighbour && firstTextIn(neighbour)?.[0];
    if (hasMoved && text) return { to: text, side: neighbour === before ? "after" : "before" };
    if (hasMoved) return { to: now.parentElement, side: "into" };
  }
  const zone = droppedOn.find((at) => !item.contains(at) && shownText(at) !== shownText(item));
  return zone && !zone.contains(item) && zone !== list ? { to: zone, side: "onto" } : undefined;
}

function reportDrop() {
  const press = lastPress;
  if (!press?.droppedOn) return;
  lastPress = null;
  sendView();
  const destination = destinationOf(press);
  const hasSelected =
    getSelection()?.type === "Range" && !press.isNativeDrag && (destination?.side ?? "onto") === "onto";
  if (hasSelected) return;
  const to = destination && sendView(destination.to);
  send(to ? { kind: "dropped", label: press.label, to, side: destination.side } : { kind: "dragged" });
  watch();
}
