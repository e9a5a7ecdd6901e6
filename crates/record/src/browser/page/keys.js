// While recording: typing, and the keys that are steps of their own.

/**
 * @typedef {object} Typing
 * @property {Element} element
 * @property {Described | undefined} node
 * @property {string} before What it held when the typing began.
 * @property {string} reported What it held at the last report.
 * @property {boolean} isEditor It may change with no input event, so every change of the page is looked at.
 * @property {boolean} followsKey The last key was reported as a step, but may only have made a line or an indent.
 */

/** @type {Typing | null} */
let typing = null;
let hasSelection = false;

/**
 * @param {Element} element
 * @param {Described | undefined} node
 */
function beginTyping(element, node) {
  const field = fieldOf(element);
  const before = field?.value ?? "";
  typing = { element, node, before, reported: before, isEditor: field?.editor === true, followsKey: false };
  return typing;
}

/**
 * @param {Event} _event
 * @param {Element} element
 */
function expectTyping(_event, element) {
  if (typing?.element !== element && fieldOf(element)) beginTyping(element, beginAction(element));
}

function reportTyping() {
  const field = typing && fieldOf(typing.element);
  if (!typing || !field || field.value === typing.reported) return;
  const { node, before, followsKey } = typing;
  if (followsKey && before.trim() && !field.value.trim()) {
    // The key has sent the text off.
    typing = null;
    return;
  }
  Object.assign(typing, { reported: field.value, followsKey: false });
  // The node of an editor also stands for all that is drawn in it, which may be another field.
  if (node?.handle === handleOf(typing.element))
    send({ kind: "typed", node: { ...node, field }, before, newline: followsKey });
  else sendGap("typing into a field that is hidden, or inside another control");
  watch();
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
  if (!field) return /^(Arrow|Delete)/.test(key);
  // In a field for a number or a date, the arrows change the value.
  return !field.multiline && /^Arrow(Up|Down)$/.test(key) && !/^(number|date|time|month|week|range)/.test(field.hints);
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
 * The suggestion that Enter would pick in this field.
 * @param {Element} element
 */
function highlightedChoice(element) {
  const active = document.getElementById(element.getAttribute("aria-activedescendant") ?? "");
  if (active && isShown(active)) return active;
  const isLit = (/** @type {Element | null} */ at) =>
    at && /(^|[ _-])(active|highlighted|focus(ed)?)( |$)/.test(classText(at));
  const choices = [...(lastScan?.nodes ?? [])].filter(([at, node]) => node.choice && isShown(at));
  return choices.find(([at]) => isLit(at) || isLit(at.closest("li")))?.[0];
}

/** An editor's tool bar may be in another frame, whose click is judged by this frame's last view. */
function onSelectionChange() {
  const had = hasSelection;
  hasSelection = getSelection()?.type === "Range";
  if (hasSelection !== had && window !== top) watch();
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} element
 * @param {ReturnType<typeof fieldOf>} field
 */
function reportKey(event, element, field) {
  const { key, ctrlKey, altKey, shiftKey, metaKey } = event;
  const choice =
    key === "Enter" &&
    !field?.multiline &&
    (field || element.matches("[role=combobox],[role=listbox]")) &&
    highlightedChoice(element);
  const node = beginAction(choice || element);
  if (choice || (!field && actsAsClick(key, element))) return sendAction({ kind: "click" }, node);
  const held = [ctrlKey && "Control+", altKey && "Alt+", shiftKey && "Shift+", metaKey && "Meta+"];
  const chord = held.filter(Boolean).join("") + (key.length === 1 ? key.toLowerCase() : key);
  sendAction({ kind: "key", key: chord }, element === document.body ? undefined : node);
  if (field?.multiline && /^(Shift\+)?(Enter|Tab)$/.test(chord)) beginTyping(element, node).followsKey = true;
}

/**
 * A character is never kept. If the page took it for a command, other than to go to a field, a step is missing.
 * @param {KeyboardEvent} event
 * @param {Element} element
 */
function onCharacterOutsideFields(event, element) {
  // In a grid it opens the cell's editor, as a double click does, and replaces the cell's text.
  const cell = element.matches("[role=gridcell]") ? beginAction(element) : undefined;
  if (cell) {
    sendAction({ kind: "double-click" }, cell);
    return send({ kind: "selected-all" });
  }
  const wentToField = () => document.activeElement && fieldOf(document.activeElement);
  setTimeout(() => event.defaultPrevented && !wentToField() && sendGap("a shortcut that is a plain character"));
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} element
 */
function onKeyDown(event, element) {
  reportDrop();
  noteTouch(element, undefined);
  endTouch();
  // It reports its new value instead.
  if (isSlider(element) && /^(Arrow|Page|Home|End)/.test(event.key)) return;
  if (event.isComposing || event.getModifierState("AltGraph") || element instanceof HTMLSelectElement) return;
  if (typing?.followsKey) reportTyping();
  if (typing) typing.followsKey = false;
  const { key, ctrlKey, metaKey } = event;
  const field = fieldOf(element);
  // A code editor takes Enter and Tab for text, and draws it only later.
  const isCode = surfaceOf(element) !== null && /^(Enter|Tab)$/.test(key) && !ctrlKey && !metaKey && !event.shiftKey;
  if (
    isShortcutKey(event, field !== null) ||
    (isCommandKey(key, field) && !isCode) ||
    (!field && actsAsClick(key, element))
  ) {
    reportKey(event, element, field);
  } else if (field) {
    if (field.editor) expectTyping(event, element);
    if ((ctrlKey || metaKey) && key.toLowerCase() === "a") send({ kind: "selected-all" });
  } else if (/^(Page(Up|Down)|Home|End| )$/.test(key)) {
    onScroll();
  } else if (key.length === 1) {
    onCharacterOutsideFields(event, element);
  }
}

/**
 * @param {InputEvent} event
 * @param {Element} element
 */
function onBeforeInput(event, element) {
  // Enter in a box of one line announces a line break that never comes.
  const isEnter = /^insert(LineBreak|Paragraph)$/.test(event.inputType) && !fieldOf(element)?.multiline;
  if (!isEnter) expectTyping(event, element);
}

/**
 * @param {Event} _event
 * @param {Element} element
 */
function onInput(_event, element) {
  if (!fieldOf(element))
    return element instanceof HTMLInputElement ? undefined : sendGap("typing into a field that could not be read");
  if (element instanceof HTMLSelectElement) {
    const node = beginAction(element);
    return node ? send({ kind: "chose", node }) : sendGap("a choice in a list that is not visible");
  }
  // With no key before it, a change in a document is the work of a button.
  if (typing?.element !== element && fieldOf(element)?.multiline) return;
  // A slider, a picker of the browser's own and autofill change a value without warning.
  if (typing?.element !== element)
    Object.assign(beginTyping(element, beginAction(element)), { before: "", reported: "\0" });
  reportTyping();
}
