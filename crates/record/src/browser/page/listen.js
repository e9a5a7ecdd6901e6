// While recording: reports what the user does, each time with the view as it was before the page could react.

/** For how long after an action the page's changes are reported, and how often once the first few have been. */
const [WATCH_MS, BEAT_MS, PROMPT_VIEWS] = [15000, 300, 3];
/** A pointer that travels further between press and release has dragged. */
const DRAG_PIXELS = 24;
const SHADOW_HOSTS = "div,span,p,section,article,aside,header,footer,nav,main";

let [watchUntil, viewTimer, hasChanged, changedAt, promptViews, lastScroll] = [0, 0, false, 0, 0, -Infinity];
/** @type {{element: Element, node: Described | undefined, before: string} | null} */ let typing = null;
/** Where the press was that was reported as a click. @type {MouseEvent | null} */ let lastPress = null;
/** @type {WeakSet<Event>} */ const heard = new WeakSet();
/** @type {WeakMap<Element, string>} */ const lastTexts = new WeakMap();

const send = (/** @type {object} */ report) => Reflect.get(globalThis, "wbSend")(JSON.stringify(report));
const act = (/** @type {object} */ action, /** @type {Described | undefined} */ node = undefined) => send({ kind: "act", action, node, at: Date.now() });
const gap = (/** @type {string} */ reason) => act({ kind: "gap", reason });

const observer = new MutationObserver((changes) => {
  for (const change of changes) if (change.attributeName === "type" && change.oldValue === "password") concealed.add(change.target);
  [hasChanged, changedAt] = [true, Date.now()];
  reportSoon();
});

/** @param {Node} root */
const observe = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });

/** Sends the view, and gives the control that an event on `element` is for. @param {Element} [element] */
function sendView(element) {
  const survey = new Survey(null, element);
  hasChanged = false;
  survey.roots.forEach(observe);
  for (const piece of survey.outline.texts) {
    const [old, shape] = [lastTexts.get(piece.element), (/** @type {string} */ text) => text.replace(/\d+/g, "0")];
    if (typing && old && old !== piece.text && shape(old) === shape(piece.text)) counters.add(piece.element);
    lastTexts.set(piece.element, piece.text);
  }
  const holders = upFrom(element ?? null).map((at) => survey.nodes.get((at instanceof HTMLLabelElement && at.control) || at));
  const node = holders.find((found) => found && !/^(text|generic)$/.test(found.role)) ?? (element && survey.nodes.get(element));
  send({ kind: "view", changedAt, view: survey.view((other) => other.role === node?.role && other.name === node.name) });
  return node;
}

/** The same at the moment of an action, which ends any typing. @param {Element} element */
function moment(element) {
  try {
    return sendView(element);
  } catch {
    gap("the page is too large to describe");
    return undefined;
  } finally {
    clearTimeout(viewTimer);
    [typing, viewTimer, promptViews] = [null, 0, PROMPT_VIEWS];
    watch();
  }
}

/** Follows the page for a while, and costs nothing otherwise. @param {unknown} isStale Whether a view is due even if no element changes. */
function watch(isStale = true) {
  watchUntil = performance.now() + WATCH_MS;
  if (isStale) [hasChanged, changedAt] = [true, Date.now()];
  reportSoon();
}

function reportSoon() {
  if (viewTimer || !hasChanged || performance.now() > watchUntil) return;
  viewTimer = setTimeout(() => {
    viewTimer = 0;
    sendView();
  }, promptViews-- > 0 ? 0 : BEAT_MS);
}

/** The next action may be in another frame or tab, and must not be credited with what happened here. @param {Event} event */
function left(event) {
  if (hasChanged && !Reflect.get(event, "relatedTarget") && performance.now() < watchUntil) sendView();
}

/** At once, so that closed shadow roots are open before the user is at them. */
function loaded() {
  watch();
  sendView();
}

function scrolled() {
  if (performance.now() - lastScroll > 1000) act({ kind: "scroll" });
  lastScroll = performance.now();
}

/** Closed roots are looked for where the user goes, as well as where they usually are. @param {Event} _event @param {Element} element */
function probe(_event, element) {
  if (probed.has(element) || !(element.localName.includes("-") || element.matches(SHADOW_HOSTS))) return;
  suspect(element);
  send({ kind: "suspects" });
}

/** @param {MouseEvent} event @param {Element} element */
function pressed(event, element) {
  lastPress = null;
  // Each of these reports its new value instead.
  if (element.closest("select,input[type=range]")) return;
  const isOnScrollbar = element.scrollHeight > element.clientHeight && element.clientWidth > 0 && event.offsetX >= element.clientWidth;
  if (isOnScrollbar) return scrolled();
  const node = moment(element);
  const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.button === 1;
  if (element.matches("canvas,[type=file]")) gap("a click on a canvas or a file chooser");
  else if (isModified && !node?.field) gap("a click with the middle button, or with a key held down");
  else if (node && event.button <= 2) {
    act({ kind: event.button === 2 ? "right-click" : "click" }, node);
    if (!node.field) lastPress = event;
  }
}

/** @param {MouseEvent} event */
function released(event) {
  const hasMoved = lastPress && Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) > DRAG_PIXELS;
  if (hasMoved && getSelection()?.type !== "Range") send({ kind: "dragged" });
  lastPress = null;
}

/** @param {KeyboardEvent} event @param {Element} element */
function keyed(event, element) {
  if (event.isComposing || event.getModifierState("AltGraph") || element instanceof HTMLSelectElement) return;
  const { key, ctrlKey, altKey, shiftKey, metaKey } = event;
  const field = fieldOf(element);
  const isShortcut = (ctrlKey || metaKey) && !altKey && /^[a-z]$/i.test(key) && !(field && /[acvxyz]/i.test(key));
  const isNamed = /^(Enter|Escape|Tab|F\d+)$/.test(key) || (field ? !field.multiline && /^Arrow(Up|Down)$/.test(key) : /^(Arrow|Delete)/.test(key));
  const presses = !field && (key === "Enter" ? element.matches("a[href],button,summary,[type=submit],[role=button]") : key === " " && element.matches("button,input,summary,[role]"));
  if (isShortcut || isNamed || presses) {
    const node = moment(element);
    const held = [ctrlKey && "Control+", altKey && "Alt+", shiftKey && "Shift+", metaKey && "Meta+"].filter(Boolean).join("");
    act(presses ? { kind: "click" } : { kind: "key", key: held + (isShortcut ? key.toLowerCase() : key) }, element === document.body ? undefined : node);
  } else if (!field && /^(Page(Up|Down)|Home|End| )$/.test(key)) {
    scrolled();
  } else if (!field && key.length === 1) {
    // A character is never kept. If the page took it for a command, other than to go to a field, a step is missing.
    const wentToField = () => document.activeElement && fieldOf(document.activeElement);
    setTimeout(() => event.defaultPrevented && !wentToField() && gap("a shortcut that is a plain character"));
  }
}

/** @param {InputEvent} event @param {Element} element */
function willType(event, element) {
  // Enter in a box of one line announces a line break that never comes.
  const isEnter = element instanceof HTMLInputElement && event.inputType === "insertLineBreak";
  if (!isEnter && typing?.element !== element) typing = { element, node: moment(element), before: fieldOf(element)?.value ?? "" };
}

/** @param {Event} event @param {Element} element */
function typed(event, element) {
  const field = fieldOf(element);
  if (!field) return element instanceof HTMLInputElement ? undefined : gap("typing into a field that could not be read");
  const { node, before } = typing?.element === element ? typing : { node: moment(element), before: "" };
  if (!node) return gap("typing into a field that is not visible");
  if (element instanceof HTMLSelectElement) return send({ kind: "chose", node });
  const newline = event instanceof InputEvent && /^insert(LineBreak|Paragraph)$/.test(event.inputType);
  send({ kind: "typed", node: { ...node, field }, before, newline });
  watch();
}

/** @type {Record<string, (event: any, element: Element) => unknown>} */
const LISTENERS = {
  pointerover: probe,
  focusin: probe,
  pointerdown: pressed,
  pointerup: released,
  dblclick: () => send({ kind: "doubled" }),
  dragstart: () => send({ kind: "dragged" }),
  wheel: scrolled,
  keydown: keyed,
  beforeinput: willType,
  input: typed,
};

/** @param {Event} event */
function hear(event) {
  const [element] = event.composedPath();
  if (!event.isTrusted || !(element instanceof Element) || heard.has(event)) return;
  // An event from inside a closed root is left to that root's own listener.
  const root = closedRoots.get(element);
  if (root && !(event instanceof MouseEvent && root.elementFromPoint(event.clientX, event.clientY) === element)) return;
  heard.add(event);
  LISTENERS[event.type](event, element);
}

/** @param {Window | ShadowRoot} root */
function listen(root) {
  for (const type of Object.keys(LISTENERS)) root.addEventListener(type, hear, { capture: true, passive: true });
}

Object.assign(offered, {
  watch,
  view: () => new Survey(null).view(() => false),
  start: () =>
    keepInstalled(() => {
      listen(window);
      observe(document);
      addEventListener("DOMContentLoaded", loaded);
      for (const type of ["load", "hashchange", "popstate"]) addEventListener(type, watch);
      for (const type of ["pointerout", "blur"]) addEventListener(type, left);
      watch();
    }),
  /** @param {ShadowRoot} root */
  adopt(root) {
    closedRoots.set(root.host, root);
    listen(root);
    observe(root);
    watch();
  },
});
