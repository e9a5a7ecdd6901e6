// While recording: hands each event of the user's to what reports it, before the page can react.

/** @type {WeakSet<Event>} */
const handledEvents = new WeakSet();

/**
 * @param {Event} event
 * @param {Element} element
 */
function onChange(event, element) {
  handledEvents.add(event);
  const names = [...((element instanceof HTMLInputElement && element.files) || [])].map((file) => file.name);
  if (names.length) send({ kind: "uploaded", node: beginAction(element), names, dropped: false });
}

/** @type {Record<string, (event: any, element: Element) => unknown>} */
const LISTENERS = {
  pointerover: (event, element) => [notePointedAt(element), probeForShadowRoot(event, element)],
  focusin: probeForShadowRoot,
  pointerdown: onPointerDown,
  pointerup: onRelease,
  dblclick: () => send({ kind: "double-clicked" }),
  dragstart: onDragStart,
  drop: onDrop,
  dragend: onRelease,
  wheel: onScroll,
  keydown: onKeyDown,
  paste: expectTyping,
  cut: expectTyping,
  beforeinput: onBeforeInput,
  input: onInput,
  change: onChange,
};

/** @param {Event} event */
function onEvent(event) {
  const [element] = event.composedPath();
  if (!event.isTrusted || !(element instanceof Element) || handledEvents.has(event)) return;
  // An event from inside a closed root is left to that root's own listener.
  const root = closedRoots.get(element);
  if (root && !(event instanceof MouseEvent && root.elementFromPoint(event.clientX, event.clientY) === element)) return;
  handledEvents.add(event);
  LISTENERS[event.type](event, element);
}

/** @param {Window | ShadowRoot} root */
function listen(root) {
  for (const type of Object.keys(LISTENERS)) root.addEventListener(type, onEvent, { capture: true, passive: true });
}

Object.assign(api, {
  watch,
  /** What changes in an editor after an action in another frame is that action's doing. */
  endTyping: () => void (typing = null),
  view() {
    reportDrop();
    return new PageScan(null, null).view(() => false);
  },
  /**
   * A script may open a file chooser from an input that is in no document, whose events no window gets.
   * @param {HTMLInputElement} input
   */
  watchFileInput: (input) =>
    input.addEventListener("change", (event) => handledEvents.has(event) || onChange(event, input), { once: true }),
  start: () =>
    keepInstalled(() => {
      listen(window);
      observe(document);
      addEventListener("DOMContentLoaded", onLoaded);
      for (const type of ["load", "hashchange", "popstate"]) addEventListener(type, watch);
      document.addEventListener("selectionchange", onSelectionChange);
      for (const type of ["pointerout", "blur"]) addEventListener(type, onLeave);
      watch();
    }),
  /** @param {ShadowRoot} root */
  addClosedRoot(root) {
    closedRoots.set(root.host, root);
    listen(root);
    observe(root);
    watch();
  },
});
