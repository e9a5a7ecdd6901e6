// While replaying: input reaches a page only at the control that it is meant for. A page may move, or move the focus,
// between aiming and acting, so every frame blocks all input until it is told what to expect.

const FILTERED_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
  "keydown",
  "beforeinput",
];

/**
 * A key that was pressed in no control may go to any, and so may the release that ends a drag.
 * @type {Element | "any key" | "release" | null}
 */
let expected = null;
/** The expected input has arrived. */
let wasDelivered = false;
/** The mouse button went down on the expected element. */
let isPressing = false;

/** @param {Event} event */
function isExpected(event) {
  if (!(event instanceof MouseEvent))
    return expected === "any key" || (expected instanceof Element && hasFocus(expected));
  if (expected === "release") return event.type.endsWith("up");
  // The browser synthesises such a click from a key or another click, which has been checked already.
  if (event.type === "click" && event.detail === 0) return true;
  if (!(expected instanceof Element)) return false;
  const hits = event.composedPath().includes(expected) || !("cover" in hitTest(expected, event.clientX, event.clientY));
  if (event.type === "pointerdown") isPressing = hits;
  return isPressing && hits;
}

/** @param {Event} event */
function blockUnexpected(event) {
  if (!event.isTrusted) return;
  if (isExpected(event)) {
    wasDelivered = true;
    return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
}

Object.assign(api, {
  start: () =>
    keepInstalled(() => FILTERED_EVENTS.forEach((type) => addEventListener(type, blockUnexpected, { capture: true }))),
  /** @param {string} handle */
  expect(handle) {
    expected = elementOf(handle);
    wasDelivered = false;
    isPressing = false;
  },
  expectAnyKey: () => void (expected = "any key"),
  expectRelease: () => void (expected = "release"),
  expectNothing: () => void (expected = null),
  /** Whether the expected input never arrived. It is false in a document that was loaded since. */
  missed: () => expected !== null && !wasDelivered,
});
