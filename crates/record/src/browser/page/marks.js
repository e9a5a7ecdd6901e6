// While recording: what a press has changed without changing any text, such as a slider's value or a swatch's frame.

/** A page reacts to a press within this time after its release. */
const REACTION_MS = 150;
/** A control's parts are within so many levels of each other. */
const LEVELS_OF_A_CONTROL = 4;
/** A narrower element is an icon, on which every point does the same. */
const TRACK_PIXELS = 80;

/**
 * The element that the user last pressed the pointer or a key on, and until when a change counts as the reaction.
 * @type {{element: Element, node: Described | undefined, until: number} | null}
 */
let touched = null;

/**
 * @param {Element} element
 * @param {Described | undefined} node Its control, if the pointer was pressed.
 */
function noteTouch(element, node) {
  touched = { element, node, until: Infinity };
}

function endTouch() {
  if (touched) touched.until = Math.min(touched.until, performance.now() + REACTION_MS);
}

/**
 * Whether the page has moved something along the element, as the knob of a slider that has no role.
 * @param {Element} track
 * @param {Element} knob
 * @param {MutationRecord} change
 */
function hasMovedAlong(track, knob, { attributeName, oldValue }) {
  const place = (/** @type {string | null} */ style) => String(style?.match(/\b(left|width|transform):[^;]*\d[^;]*/g));
  const [outer, inner] = [track.getBoundingClientRect(), knob.getBoundingClientRect()];
  const isOnTrack = inner.top < outer.bottom && outer.top < inner.bottom && inner.width <= outer.width;
  const wasPlaced = attributeName === "style" && place(oldValue) !== "undefined";
  return wasPlaced && place(oldValue) !== place(knob.getAttribute("style")) && outer.width >= TRACK_PIXELS && isOnTrack;
}

/** @param {MutationRecord[]} changes */
function reportReaction(changes) {
  if (!touched || performance.now() > touched.until) return;
  const { element, node } = touched;
  const around = [...ancestorsOf(element).take(LEVELS_OF_A_CONTROL)].filter((at) => !at.matches("html,body,main,form"));
  const own = changes.flatMap((change) => {
    const { target, attributeName, oldValue } = change;
    const isNew = target instanceof Element && attributeName && target.getAttribute(attributeName) !== oldValue;
    return isNew && around.at(-1)?.contains(target) ? [{ target, change }] : [];
  });
  const isPlain = /^(text|generic|image)$/.test(node?.role ?? "");
  const slider = own.find(({ target, change }) => change.attributeName === "aria-valuenow" && isSlider(target))?.target;
  if (slider && (isPlain || slider.contains(element))) {
    lastPress = null;
    // All that follows is the slider's, however it is drawn.
    touched = { ...touched, element: slider, node: undefined };
    return send({ kind: "slid", node: sendView(slider) });
  }
  if (!isPlain || around.at(-1)?.querySelector("[role=slider]")) return;
  if (node?.role === "generic" && own.some(({ target, change }) => hasMovedAlong(element, target, change))) {
    touched = null;
    return send({ kind: "dragged" });
  }
  if (own.some(({ target }) => around.includes(target) || element.contains(target))) send({ kind: "restyled" });
}
