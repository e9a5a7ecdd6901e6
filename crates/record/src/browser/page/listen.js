// While recording: reports what the user does, each time with the view as it was before the page could react.

/** For how long after an action the page's changes are reported. */
const WATCH_MS = 15000;
/** The first few changes after an action are reported at once, and later ones at this interval. */
const IMMEDIATE_VIEWS = 3;
const VIEW_INTERVAL_MS = 300;
/** A pointer that travels further between press and release has dragged. */
const DRAG_PIXELS = 24;
const SHADOW_HOSTS = "div,span,p,section,article,aside,header,footer,nav,main";

let watchUntil = 0;
let viewTimer = 0;
/** Whether the page has changed since its last view was sent, and when. */
let hasChanged = false;
let changedAt = 0;
let immediateViewsLeft = 0;
let lastScroll = -Infinity;
/** @type {{element: Element, node: Described | undefined, before: string} | null} */
let typing = null;
/**
 * Where the press was that was reported as a click.
 * @type {MouseEvent | null}
 */
let lastPress = null;
/** @type {WeakSet<Event>} */
const handledEvents = new WeakSet();
/** @type {WeakMap<Element, string>} */
const lastTexts = new WeakMap();

const send = (/** @type {object} */ report) => Reflect.get(globalThis, "wbSend")(JSON.stringify(report));
const sendAction = (/** @type {object} */ action, /** @type {Described | undefined} */ node = undefined) =>
  send({ kind: "act", action, node, at: Date.now() });
const sendGap = (/** @type {string} */ reason) => sendAction({ kind: "gap", reason });

function markChanged() {
  hasChanged = true;
  changedAt = Date.now();
}

const observer = new MutationObserver((changes) => {
  for (const change of changes)
    if (change.attributeName === "type" && change.oldValue === "password") concealed.add(change.target);
  markChanged();
  reportSoon();
});

/** @param {Node} root */
const observe = (root) =>
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });

/**
 * Remembers the texts whose numbers change during typing, such as a count of characters.
 * @param {PageText[]} texts
 */
function noteCounters(texts) {
  const withoutNumbers = (/** @type {string} */ text) => text.replace(/\d+/g, "0");
  for (const { element, text } of texts) {
    const old = lastTexts.get(element);
    if (typing && old && old !== text && withoutNumbers(old) === withoutNumbers(text)) counters.add(element);
    lastTexts.set(element, text);
  }
}

/**
 * Sends the view, and gives the control that an event on `element` is for.
 * @param {Element} [element]
 */
function sendView(element) {
  const scan = new PageScan(null, element);
  hasChanged = false;
  scan.roots.forEach(observe);
  noteCounters(scan.outline.texts);
  const enclosingNodes = ancestorsOf(element ?? null).map((at) =>
    scan.nodes.get((at instanceof HTMLLabelElement && at.control) || at),
  );
  const node =
    enclosingNodes.find((found) => found && !/^(text|generic)$/.test(found.role)) ??
    (element && scan.nodes.get(element));
  send({ kind: "view", changedAt, view: scan.view((other) => other.role === node?.role && other.name === node.name) });
  return node;
}

/**
 * Sends the view from just before an action, ends any typing, and watches for the action's effects.
 * @param {Element} element
 */
function beginAction(element) {
  try {
    return sendView(element);
  } catch {
    sendGap("the page is too large to describe");
    return undefined;
  } finally {
    clearTimeout(viewTimer);
    typing = null;
    viewTimer = 0;
    immediateViewsLeft = IMMEDIATE_VIEWS;
    watch();
  }
}

/**
 * Follows the page for a while, and costs nothing otherwise.
 * @param {unknown} isStale Whether a view is due even if no element changes.
 */
function watch(isStale = true) {
  watchUntil = performance.now() + WATCH_MS;
  if (isStale) markChanged();
  reportSoon();
}

function reportSoon() {
  if (viewTimer || !hasChanged || performance.now() > watchUntil) return;
  const delay = immediateViewsLeft > 0 ? 0 : VIEW_INTERVAL_MS;
  immediateViewsLeft -= 1;
  viewTimer = setTimeout(() => {
    viewTimer = 0;
    sendView();
  }, delay);
}

/**
 * Reports changes as the user leaves the frame, so that they aren't taken for effects of an action elsewhere.
 * @param {Event} event
 */
function onLeave(event) {
  if (hasChanged && !Reflect.get(event, "relatedTarget") && performance.now() < watchUntil) sendView();
}

/** Sends a view at once, so that closed shadow roots are opened before the user reaches them. */
function onLoaded() {
  watch();
  sendView();
}

function onScroll() {
  if (performance.now() - lastScroll > 1000) sendAction({ kind: "scroll" });
  lastScroll = performance.now();
}

/**
 * Any element that the user points at or focuses may have a closed shadow root, not only the usual ones.
 * @param {Event} _event
 * @param {Element} element
 */
function probeForShadowRoot(_event, element) {
  if (probed.has(element) || !(element.localName.includes("-") || element.matches(SHADOW_HOSTS))) return;
  noteShadowCandidate(element);
  send({ kind: "shadow-candidates" });
}

/**
 * @param {MouseEvent} event
 * @param {Element} element
 */
function onPointerDown(event, element) {
  lastPress = null;
  // Each of these reports its new value instead.
  if (element.closest("select,input[type=range]")) return;
  const isOnScrollbar =
    element.scrollHeight > element.clientHeight && element.clientWidth > 0 && event.offsetX >= element.clientWidth;
  if (isOnScrollbar) return onScroll();
  const node = beginAction(element);
  const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.button === 1;
  if (element.matches("canvas,[type=file]")) sendGap("a click on a canvas or a file chooser");
  else if (isModified && !node?.field) sendGap("a click with the middle button, or with a key held down");
  else if (node && event.button <= 2) {
    sendAction({ kind: event.button === 2 ? "right-click" : "click" }, node);
    if (!node.field) lastPress = event;
  }
}

/** @param {MouseEvent} event */
function onPointerUp(event) {
  const hasMoved =
    lastPress && Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) > DRAG_PIXELS;
  if (hasMoved && getSelection()?.type !== "Range") send({ kind: "dragged" });
  lastPress = null;
}

/**
 * Control or Meta with a letter, unless it only edits a field.
 * @param {KeyboardEvent} event
 * @param {boolean} inField
 */
function isShortcutKey({ key, ctrlKey, metaKey, altKey }, inField) {
  return (ctrlKey || metaKey) && !altKey && /^[a-z]$/i.test(key) && !(inField && /[acvxyz]/i.test(key));
}

/**
 * A named key that does more than edit a field.
 * @param {string} key
 * @param {ReturnType<typeof fieldOf>} field
 */
function isCommandKey(key, field) {
  if (/^(Enter|Escape|Tab|F\d+)$/.test(key)) return true;
  return field ? !field.multiline && /^Arrow(Up|Down)$/.test(key) : /^(Arrow|Delete)/.test(key);
}

/**
 * Whether the key does what a click on the element would.
 * @param {string} key
 * @param {Element} element
 */
function actsAsClick(key, element) {
  if (key === "Enter") return element.matches("a[href],button,summary,[type=submit],[role=button]");
  return key === " " && element.matches("button,input,summary,[role]");
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} element
 */
function onKeyDown(event, element) {
  if (event.isComposing || event.getModifierState("AltGraph") || element instanceof HTMLSelectElement) return;
  const { key, ctrlKey, altKey, shiftKey, metaKey } = event;
  const field = fieldOf(element);
  const isShortcut = isShortcutKey(event, field !== null);
  const isNamed = isCommandKey(key, field);
  const presses = !field && actsAsClick(key, element);
  if (isShortcut || isNamed || presses) {
    const node = beginAction(element);
    const held = [ctrlKey && "Control+", altKey && "Alt+", shiftKey && "Shift+", metaKey && "Meta+"]
      .filter(Boolean)
      .join("");
    sendAction(
      presses ? { kind: "click" } : { kind: "key", key: held + (isShortcut ? key.toLowerCase() : key) },
      element === document.body ? undefined : node,
    );
  } else if (!field && /^(Page(Up|Down)|Home|End| )$/.test(key)) {
    onScroll();
  } else if (!field && key.length === 1) {
    // A character is never kept. If the page took it for a command, other than to go to a field, a step is missing.
    const wentToField = () => document.activeElement && fieldOf(document.activeElement);
    setTimeout(() => event.defaultPrevented && !wentToField() && sendGap("a shortcut that is a plain character"));
  }
}

/**
 * @param {InputEvent} event
 * @param {Element} element
 */
function onBeforeInput(event, element) {
  // Enter in a box of one line announces a line break that never comes.
  const isEnter = element instanceof HTMLInputElement && event.inputType === "insertLineBreak";
  if (!isEnter && typing?.element !== element)
    typing = { element, node: beginAction(element), before: fieldOf(element)?.value ?? "" };
}

/**
 * @param {Event} event
 * @param {Element} element
 */
function onInput(event, element) {
  const field = fieldOf(element);
  if (!field)
    return element instanceof HTMLInputElement ? undefined : sendGap("typing into a field that could not be read");
  const { node, before } = typing?.element === element ? typing : { node: beginAction(element), before: "" };
  if (!node) return sendGap("typing into a field that is not visible");
  if (element instanceof HTMLSelectElement) return send({ kind: "chose", node });
  const newline = event instanceof InputEvent && /^insert(LineBreak|Paragraph)$/.test(event.inputType);
  send({ kind: "typed", node: { ...node, field }, before, newline });
  watch();
}

/** @type {Record<string, (event: any, element: Element) => unknown>} */
const LISTENERS = {
  pointerover: probeForShadowRoot,
  focusin: probeForShadowRoot,
  pointerdown: onPointerDown,
  pointerup: onPointerUp,
  dblclick: () => send({ kind: "double-clicked" }),
  dragstart: () => send({ kind: "dragged" }),
  wheel: onScroll,
  keydown: onKeyDown,
  beforeinput: onBeforeInput,
  input: onInput,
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
  view: () => new PageScan(null).view(() => false),
  start: () =>
    keepInstalled(() => {
      listen(window);
      observe(document);
      addEventListener("DOMContentLoaded", onLoaded);
      for (const type of ["load", "hashchange", "popstate"]) addEventListener(type, watch);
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
