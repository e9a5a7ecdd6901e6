// What takes text: inputs, selects, and editors that draw their text themselves.

const NOT_TEXT = /^(button|submit|reset|image|checkbox|radio|file)$/;
/** CodeMirror 5, Ace and Monaco take keys in a hidden element, and draw the text in these boxes and lines. */
const DRAWN_EDITORS = ".CodeMirror,.ace_editor,.monaco-editor";
const DRAWN_LINES = ".CodeMirror-code pre,.ace_line,.view-line";
/** Line numbers, which have buttons to fold the text. */
const GUTTERS = "[class*=gutter],.margin";
const KEY_CATCHERS = "textarea,.native-edit-context";
/** An editor shows these inside its text, but they are no part of it. */
const DECORATIONS = ".cm-placeholder,[data-slate-placeholder],.ql-ui,[aria-hidden=true],style,script";
const PANEL_CONTROLS = "button,input,select,textarea,[role=button],[role=checkbox]";
const CELLS = "td,th,[role=cell],[role=gridcell]";

/**
 * Fields that hide what is typed, or once did.
 * @type {WeakSet<Node>}
 */
const concealed = new WeakSet();

/**
 * Whether it is a slider that the page draws itself.
 * @param {Element} element
 */
const isSlider = (element) => element.matches("[role=slider][aria-valuenow]:not(input)");

/**
 * The box in which an editor draws what is typed into this hidden element.
 * @param {Element} element
 */
function surfaceOf(element) {
  if (!element.matches(KEY_CATCHERS)) return null;
  const known = element.closest(DRAWN_EDITORS);
  if (known) return known.querySelector(KEY_CATCHERS) === element ? known : null;

  const { width, height } = element.getBoundingClientRect();
  const takesKeys =
    element.checkVisibility({ visibilityProperty: true }) && !element.matches("[aria-hidden=true],[readonly]");
  if (!takesKeys || (width > 60 && height > 12) || getComputedStyle(element).position !== "absolute") return null;
  const isLarge = (/** @type {Element} */ at) => at.clientWidth > 100 && at.clientHeight > Math.max(height, 20);
  const box = ancestorsOf(element).drop(1).take(3).find(isLarge);
  return box && box !== document.body && box.querySelectorAll("input,select,textarea,button").length === 1 ? box : null;
}

/**
 * The parts of an editor that are no text but have controls of their own, such as a box to find and replace.
 * @param {Element} box The editor, or a part of it.
 * @param {Element | undefined} catcher
 * @returns {Element[]}
 */
function panelsOf(box, catcher) {
  const hasControl = (/** @type {Element} */ part) =>
    part.matches(PANEL_CONTROLS) || part.querySelector(PANEL_CONTROLS);
  if (!catcher)
    return [...box.querySelectorAll("[contenteditable=false]:not([contenteditable=false] *)")].filter(hasControl);
  return [...box.children].flatMap((part) => {
    if (part === catcher || part.matches(`${DRAWN_LINES},${GUTTERS}`) || !hasControl(part)) return [];
    return part.contains(catcher) || part.querySelector(DRAWN_LINES) ? panelsOf(part, catcher) : [part];
  });
}

/**
 * How much of its text is selected, if it has the focus.
 * @param {HTMLElement} element
 */
function selectionIn(element) {
  if (Reflect.get(element.getRootNode(), "activeElement") !== element) return undefined;
  const [selected, whole] =
    element instanceof HTMLTextAreaElement
      ? [element.value.slice(element.selectionStart, element.selectionEnd), element.value]
      : [String(getSelection()), element.innerText];
  if (!selected.trim()) return undefined;
  return selected.trim() === whole.trim() ? "all" : "part";
}

/**
 * The text of an editable element, with one line for each block. `innerText` would leave empty ones out.
 * @param {Node} node
 * @returns {string}
 */
function editedText(node) {
  if (node instanceof Text) return /^\s*\n\s*$/.test(node.data) && node.nextSibling instanceof Element ? "" : node.data;
  if (!(node instanceof Element) || node.matches(DECORATIONS)) return "";
  if (node.localName === "br") return node.nextSibling ? "\n" : "";
  const startsLine = (/** @type {Node} */ child) =>
    child instanceof Element &&
    child.localName !== "br" &&
    /^(block|list-item|table-row|flex)$/.test(getComputedStyle(child).display);
  const children = [...node.childNodes].filter((child) => !(child instanceof Comment));
  return children.map((child, at) => (at > 0 && startsLine(child) ? "\n" : "") + editedText(child)).join("");
}

/** @param {Element} surface */
function drawnText(surface) {
  const top = (/** @type {Element} */ line) => line.getBoundingClientRect().top;
  const lines = [...surface.querySelectorAll(DRAWN_LINES)].toSorted((a, b) => top(a) - top(b));
  if (surface.matches(DRAWN_EDITORS)) return lines.map((line) => line.textContent).join("\n");
  return surface instanceof HTMLElement ? surface.innerText : "";
}

/**
 * @param {string} text
 * @param {string} hints
 * @param {boolean} multiline
 */
function editorField(text, hints, multiline) {
  const value = text.replaceAll("\u00a0", " ").replaceAll(/[\u200b\ufeff]/g, "");
  return { value: value.toWellFormed(), hints, multiline, editor: true };
}

/**
 * @param {Element} element
 * @returns {{value: string, hints: string, multiline?: boolean, editor?: boolean, [more: string]: unknown} | null}
 */
function fieldOf(element) {
  let hints = ["type", "autocomplete", "name", "id"].map((name) => oneLine(element.getAttribute(name))).join(" ");
  const surface = surfaceOf(element);
  if (surface) return editorField(drawnText(surface), hints, true);
  if (isSlider(element)) return { value: String(Number(element.getAttribute("aria-valuenow"))), hints: "range" };
  if (element instanceof HTMLSelectElement) {
    const value = [...element.selectedOptions].map((option) => oneLine(option.label)).join("\n");
    const sendsLabels = [...element.options].every((option) => !option.value || option.value === oneLine(option.label));
    return { value, hints, sent: element.value.toWellFormed(), sendsLabels };
  }
  if (element instanceof HTMLTextAreaElement)
    return { value: element.value.toWellFormed(), hints, multiline: true, selection: selectionIn(element) };
  if (element instanceof HTMLInputElement && !NOT_TEXT.test(element.type)) {
    const dots = getComputedStyle(element).getPropertyValue("-webkit-text-security");
    if (element.type === "password" || (dots && dots !== "none")) concealed.add(element);
    if (element.maxLength === 1) hints += " one-time-code";
    return { value: element.value.toWellFormed(), hints, concealed: concealed.has(element) };
  }
  if (!(element instanceof HTMLElement && element.isContentEditable)) return null;
  const isCell = element.closest(CELLS) !== null && element.clientHeight < 48;
  return { ...editorField(editedText(element), hints, !isCell), selection: selectionIn(element) };
}
