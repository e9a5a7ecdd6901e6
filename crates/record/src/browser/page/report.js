// While recording: sends views of the page, one before each action and more as its effects come in.

/** For how long after an action the page's changes are reported. */
const WATCH_MS = 15000;
/** The first few changes after an action are reported at once, and later ones at this interval. */
const IMMEDIATE_VIEWS = 3;
const VIEW_INTERVAL_MS = 300;

let watchUntil = 0;
let viewTimer = 0;
/** Whether the page has changed since its last view was sent, and when. */
let hasChanged = false;
let changedAt = 0;
let immediateViewsLeft = 0;
let lastScroll = -Infinity;
/**
 * The scan behind the last view.
 * @type {PageScan | null}
 */
let lastScan = null;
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
  if (typing?.isEditor) reportTyping();
  reportReaction(changes);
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
    if (typing && old && old !== text && withoutNumbers(old) === withoutNumbers(text)) changingTexts.add(element);
    lastTexts.set(element, text);
  }
}

/**
 * Sends the view, and gives the control that an event on `element` is for.
 * @param {Element} [element]
 */
function sendView(element) {
  let scan = new PageScan(null, null);
  let node = element && scan.nodeAt(element);
  if (element && !node) {
    // A replay finds such an element by its key, and so also all others with that key.
    const box = element === document.documentElement ? document.body : (element.closest("svg") ?? element);
    scan = new PageScan(null, keyOf(box));
    node = scan.nodes.get(box);
  }
  hasChanged = false;
  lastScan = scan;
  scan.roots.forEach(observe);
  noteCounters(scan.outline.texts);
  noteShownAtRest(scan);
  // An editor's first change comes some views after its first key.
  const subject = node ?? typing?.node;
  send({
    kind: "view",
    changedAt,
    view: scan.view((other) => other.role === subject?.role && other.name === subject.name),
  });
  return node;
}

/**
 * Ends any typing, sends the view from just before an action, and watches for the action's effects.
 * @param {Element} element
 */
function beginAction(element) {
  reportDrop();
  if (typing?.isEditor) reportTyping();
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

const SHADOW_HOSTS = "div,span,p,section,article,aside,header,footer,nav,main";

/** Sends a view at once, so that closed shadow roots are opened before the user reaches them. */
function onLoaded() {
  watch();
  sendView();
}

function onScroll() {
  reportDrop();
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
