// Describes one control or text. What it gives is raw, and goes no further than wb-record's memory.

/**
 * @typedef {{handle: string, role: string, name: string, group: string, row: string[], near?: string[], [more:
 * string]: unknown}} Described
 */

/** @type {WeakMap<Element, string>} */
const handles = new WeakMap();
let handlesMade = 0;

/** @param {Element} element */
function handleOf(element) {
  if (!handles.has(element)) handles.set(element, String(++handlesMade));
  return handles.get(element) ?? "";
}

/**
 * A closed list that is named by the value it shows has no name of its own.
 * @param {Element} element
 * @param {string} role
 */
function nameOf(element, role) {
  // The browser adds the name of the chosen file, and Ace where its cursor is.
  if (element.matches("input[type=file]"))
    return oneLine(element.getAttribute("aria-label") ?? labelOf(element)?.innerText);
  const name = computed(element, "Name").replace(/,? ?Cursor at row \d+$/, "");
  const showsValue =
    role === "combobox" && !element.matches("input,select,textarea") && shownText(element).includes(name);
  return showsValue ? "" : name;
}

/**
 * Whether it belongs to a form that asks for one password which exists already.
 * @param {HTMLFormElement | null} form
 */
function isLoginForm(form) {
  const passwords = [...(form?.querySelectorAll("input") ?? [])].filter(
    (input) => input.type === "password" || concealed.has(input),
  );
  return passwords.length === 1 && passwords[0].autocomplete !== "new-password";
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @param {string} group
 * @returns {Described}
 */
function describe(element, role, name, group) {
  const node = { handle: handleOf(element), role, name, group, row: [] };
  if (role === "text") return node;
  const state = ["checked", "pressed", "expanded", "selected"]
    .map((key) => element.getAttribute(`aria-${key}`))
    .find(Boolean);
  const isBox = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
  const form = element instanceof HTMLInputElement || element instanceof HTMLButtonElement ? element.form : null;
  const submit = form?.querySelector("button:not([type=button],[type=reset]),[type=submit]");
  const field = fieldOf(element);
  const files = element instanceof HTMLInputElement ? element.files : null;
  return {
    ...node,
    field,
    aliases: aliasesOf(element, name),
    files: files && [...files].map((file) => file.name),
    on: isBox ? element.checked : state && !field ? state === "true" : null,
    disabled: element.matches(":disabled,[aria-disabled=true]"),
    submits: field && submit ? computed(submit, "Name") : "",
    login: (field !== null || element === submit) && isLoginForm(form),
  };
}

/**
 * What costs more to find out, and is needed only of a target and its lookalikes.
 * @param {Control} control
 */
function details({ element, rows }) {
  return {
    key: keyOf(element),
    traits: traitsOf(element, rows[0]),
    label: element === document.body ? labelOfFrame() : looseLabel(element),
    icon: iconOf(element),
    column: columnOf(element),
    inNavigation:
      element.closest(
        "nav,[role=navigation],[role=menu],[role=menubar],[role=tablist],[role=toolbar],[class*=toolbar]",
      ) !== null,
  };
}
