// While replaying: input reaches a page only at the control that it is meant for. A page may move, or move the focus,
// between aiming and acting, so every frame holds all input back until it is told what to expect.

const HELD = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu", "keydown", "beforeinput"];

/** A key that was pressed in no control may go to any. @type {Element | "any key" | null} */
let expected = null;
let [hasLanded, isPressing] = [false, false];

/** @param {Event} event */
function isMeant(event) {
  if (!(event instanceof MouseEvent)) return expected === "any key" || (expected !== null && hasFocus(expected));
  // The browser makes such a click of a key or another click, which has been judged.
  if (event.type === "click" && event.detail === 0) return true;
  if (!(expected instanceof Element)) return false;
  const hits = event.composedPath().includes(expected) || !("cover" in reach(expected, event.clientX, event.clientY));
  if (event.type === "pointerdown") isPressing = hits;
  return isPressing && hits;
}

/** @param {Event} event */
function holdBackStray(event) {
  if (!event.isTrusted) return;
  if (isMeant(event)) {
    hasLanded = true;
    return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
}

Object.assign(offered, {
  start: () => keepInstalled(() => HELD.forEach((type) => addEventListener(type, holdBackStray, { capture: true }))),
  /** @param {string} handle */
  expect: (handle) => void ([expected, hasLanded, isPressing] = [elementOf(handle), false, false]),
  expectAnyKey: () => void (expected = "any key"),
  expectNothing: () => void (expected = null),
  /** Never true of a document that has come since. */
  missed: () => expected !== null && !hasLanded,
});
