// Describes everything visible in a frame. What it gives is raw, and goes no further than wb-record's memory.

/**
 * @typedef {{handle: string, role: string, name: string, group: string, row: string[], near?: string[], [more:
 * string]: unknown}} Described
 */
/** @typedef {{rows: Element[], control: string, isNotice: boolean}} Ancestry */

const CONTROLS = "a[href],button,input,select,textarea,summary,[role],[tabindex],[onclick],[contenteditable],img[alt]";
const ROLES =
  /^(button|link|checkbox|radio|switch|tab|menuitem.*|option|treeitem|textbox|searchbox|combobox|listbox|slider|spinbutton|image)$/;
const ROWS = "li,tr,article,[role=row],[role=listitem]";
const GROUPS =
  "dialog,form,fieldset,section,nav,[role=dialog],[role=alertdialog],[role=group],[role=region],[role=menu]";
const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,[role=heading]";
/** Their text is temporary, so it can be an effect but can't identify a control. */
const NOTICES = "output,[role=status],[role=alert],[role=timer],[role=log]";
const NOT_TEXT = /^(button|submit|reset|image|checkbox|radio|file)$/;
const NODE_LIMIT = 20000;

/** @type {WeakMap<Element, string>} */
const handles = new WeakMap();
/**
 * Fields that hide what is typed, or once did.
 * @type {WeakSet<Node>}
 */
const concealed = new WeakSet();
/** @type {WeakSet<Element>} */
const probed = new WeakSet();
/**
 * Elements that may have a closed shadow root, which only the DevTools protocol can tell.
 * @type {Element[]}
 */
const shadowCandidates = [];
let handlesMade = 0;

/** @param {Element} element */
function noteShadowCandidate(element) {
  if (shadowOf(element) || probed.has(element)) return;
  probed.add(element);
  shadowCandidates.push(element);
}

/** @param {Element} element */
function fieldOf(element) {
  let hints = ["type", "autocomplete", "name", "id"].map((name) => oneLine(element.getAttribute(name))).join(" ");
  if (element instanceof HTMLSelectElement)
    return { value: oneLine(element.selectedOptions[0]?.label), hints, sent: element.value.toWellFormed() };
  if (element instanceof HTMLTextAreaElement) return { value: element.value.toWellFormed(), hints, multiline: true };
  if (element instanceof HTMLInputElement && !NOT_TEXT.test(element.type)) {
    const dots = getComputedStyle(element).getPropertyValue("-webkit-text-security");
    if (element.type === "password" || (dots && dots !== "none")) concealed.add(element);
    if (element.maxLength === 1) hints += " one-time-code";
    return { value: element.value.toWellFormed(), hints, concealed: concealed.has(element) };
  }
  if (!(element instanceof HTMLElement && element.isContentEditable)) return null;
  return { value: element.innerText.replace(/\n$/, "").toWellFormed(), hints, multiline: true };
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @param {string} group
 * @returns {Described}
 */
function describe(element, role, name, group) {
  if (!handles.has(element)) handles.set(element, String(++handlesMade));
  const node = { handle: handles.get(element) ?? "", role, name, group, row: [] };
  if (role === "text") return node;
  const state = ["checked", "pressed", "expanded", "selected"]
    .map((key) => element.getAttribute(`aria-${key}`))
    .find(Boolean);
  const isBox = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
  const form = element instanceof HTMLInputElement || element instanceof HTMLButtonElement ? element.form : null;
  const submit = form?.querySelector("button:not([type=button],[type=reset]),[type=submit]");
  const field = fieldOf(element);
  const asksPassword = [...(form?.querySelectorAll("input") ?? [])].some(
    (input) => input.type === "password" || concealed.has(input),
  );
  return {
    ...node,
    field,
    on: isBox ? element.checked : state && !field ? state === "true" : null,
    disabled: element.matches(":disabled,[aria-disabled=true]"),
    submits: field && submit ? computed(submit, "Name") : "",
    login: asksPassword && (field !== null || element === submit),
  };
}

/**
 * A test for a CSS or `xpath/` selector.
 * @param {string | null} selector
 * @returns {(element: Element) => boolean}
 */
function selectorTest(selector) {
  if (!selector?.startsWith("xpath/")) return (element) => selector !== null && element.matches(selector);
  const found = document.evaluate(selector.slice(6), document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const all = new Set(Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)));
  return (element) => all.has(element);
}

/** One walk over the frame. */
class PageScan {
  outline = new Outline();
  /** @type {Map<Element, Described>} */
  nodes = new Map();
  /** @type {ShadowRoot[]} */
  roots = [];
  /** @type {(Control & {node: Described})[]} */
  controls = [];
  /**
   * Those that no row tells apart.
   * @type {typeof this.controls}
   */
  rowless = [];

  /**
   * `wanted` is included even if it is no control.
   * @param {string | null} selector
   * @param {Element} [wanted]
   */
  constructor(selector, wanted) {
    this.selector = selector;
    this.fits = selectorTest(selector);
    this.wanted = wanted;
    const within = { rows: [], control: "", isNotice: false };
    if (document.body) this.walk(document.body, { name: "", from: this.outline.mark() }, within);
    for (const control of this.controls) {
      const row = this.outline.row(control);
      control.node.row = row.texts;
      if (!row.identifies) this.rowless.push(control);
    }
  }

  /**
   * Visits an element and its descendants. Returns the section that the next element is in.
   * @param {Element} element
   * @param {Section} section
   * @param {Ancestry} within
   * @returns {Section}
   */
  walk(element, section, within) {
    if (this.nodes.size >= NODE_LIMIT) throw new Error(`the page has over ${NODE_LIMIT} controls and texts`);
    if (!element.checkVisibility() && !labelOf(element) && getComputedStyle(element).display !== "contents")
      return section;
    const root = shadowOf(element);
    if (root) this.roots.push(root);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [];
    const children = assigned.length ? assigned : [...(root ?? element).childNodes];
    const isEmptyBox = !children.length && element.matches("div,span") && isShown(element);
    if (isEmptyBox || (element.localName.includes("-") && element.matches(":defined"))) noteShadowCandidate(element);

    const from = this.outline.mark();
    const isField =
      element.matches("input,select,textarea") || (element instanceof HTMLElement && element.isContentEditable);
    const inside = this.note(element, isField, isField ? [] : children, section, within);
    const heading = element instanceof HTMLElement && element.matches(HEADINGS) ? oneLine(element.innerText) : "";
    const name = heading || (element.matches(GROUPS) && computed(element, "Name"));
    let current = name ? { name, from: this.outline.mark() } : section;
    for (const child of isField ? [] : children) {
      if (!(child instanceof Element)) continue;
      const next = this.walk(child, current, inside);
      if (next !== current && current !== section) current.to = this.outline.spans.get(child)?.from;
      current = next;
    }
    const to = this.outline.mark();
    this.outline.spans.set(element, { from, to });
    if (heading) return { name: heading, from: to };
    if (element.matches("header,hgroup")) return current;
    if (current !== section) current.to = to;
    return section;
  }

  /**
   * Notes the element itself, and says what its children are within.
   * @param {Element} element
   * @param {boolean} isField
   * @param {Node[]} children
   * @param {Section} section
   * @param {Ancestry} within
   * @returns {Ancestry}
   */
  note(element, isField, children, section, within) {
    let role = element.matches(CONTROLS) ? computed(element, "Role") : "";
    if (!ROLES.test(role)) role = isField ? "textbox" : element.matches("summary") ? "button" : "";
    const rows = element.matches(ROWS) ? [element, ...within.rows] : within.rows;
    const control = (role !== "listbox" && role) || within.control;
    const isNotice = within.isNotice || (element.matches(NOTICES) && !element.querySelector("a[href],button"));
    const own = oneLine(children.map((child) => (child instanceof Text ? child.data : "")).join(""));
    if (own && !isNotice && isShown(element)) this.outline.add(own, element, rows.length > 0, control === "button");

    if (!role && own && !control) role = "text";
    const looksClickable = () => !children.length && !control && getComputedStyle(element).cursor === "pointer";
    if (!role && (element === this.wanted || this.fits(element) || looksClickable())) role = "generic";
    const label = labelOf(element);
    if (role && (isShown(element) || (label && isShown(label)))) {
      const node = describe(element, role, role === "text" ? own : computed(element, "Name"), section.name);
      if (this.fits(element)) node.selector = this.selector;
      this.nodes.set(element, node);
      this.controls.push({ node, element, name: node.name, section, rows });
    }
    return { rows, control, isNotice };
  }

  /**
   * The view, with the texts near the nodes that `matters` picks.
   * @param {(node: Described) => boolean} matters
   */
  view(matters) {
    const controls = this.rowless.filter(({ node }) => matters(node));
    for (const lookalikes of Map.groupBy(
      controls,
      ({ node }) => `${node.role}\n${node.name}\n${node.group}`,
    ).values()) {
      for (const [at, near] of this.outline.near(lookalikes).entries()) lookalikes[at].node.near = near;
    }
    return {
      url: location.href,
      title: oneLine(document.title),
      nodes: [...this.nodes.values()],
      hasShadowCandidates: shadowCandidates.length > 0,
    };
  }
}

Object.assign(api, { takeShadowCandidates: () => shadowCandidates.splice(0, 500) });
