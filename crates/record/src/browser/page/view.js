// Walks over everything visible in a frame.

const NODE_LIMIT = 20000;

/** @type {WeakSet<Element>} */
const probed = new WeakSet();
/**
 * Elements that may have a closed shadow root, which only the DevTools protocol can tell.
 * @type {Element[]}
 */
const shadowCandidates = [];

/** @param {Element} element */
function noteShadowCandidate(element) {
  if (shadowOf(element) || probed.has(element)) return;
  probed.add(element);
  shadowCandidates.push(element);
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
   * The hidden element that takes the keys, by the box in which its editor draws.
   * @type {Map<Element, Element>}
   */
  surfaces = new Map();
  /** @type {Element[]} */
  dayNumbers = [];

  /**
   * What fits `selector` is included and marked, and what fits `extra` is included, even if it is no control.
   * @param {string | null} selector
   * @param {string | null} extra
   */
  constructor(selector, extra) {
    this.selector = selector;
    this.fits = selectorTest(selector);
    this.isExtra = selectorTest(extra);
    this.findSurfaces(document);
    const within = { rows: [], control: "", isTemporary: false };
    if (document.body) this.walk(document.body, { name: "", from: this.outline.mark() }, within);
    for (const control of this.controls) {
      const row = this.outline.row(control);
      control.node.row = row.texts;
      if (!row.identifies) this.rowless.push(control);
    }
    // A file input takes a file although a button stands in its place.
    for (const input of document.querySelectorAll("input[type=file]")) this.addLate(input, "file");
    findCalendars(this.dayNumbers).forEach((calendar) => this.markCalendar(calendar));
  }

  /** @param {Document | ShadowRoot} root */
  findSurfaces(root) {
    for (const catcher of root.querySelectorAll(KEY_CATCHERS)) {
      const surface = surfaceOf(catcher);
      if (surface) this.surfaces.set(surface, catcher);
    }
  }

  /**
   * The element's node, which is added if the walk has not made one.
   * @param {Element} element
   * @param {string} role
   */
  addLate(element, role) {
    const known = this.nodes.get(element);
    if (known) return known;
    const node = describe(element, role, "", "");
    this.nodes.set(element, node);
    this.controls.push({ node, element, name: "", section: { name: "", from: this.outline.mark() }, rows: [] });
    return node;
  }

  /** @param {Calendar} calendar */
  markCalendar({ box, days, previous, next, heading }) {
    const key = ancestorsOf(box).take(4).flatMap(givenSelectors).next().value ?? "";
    const mark = (/** @type {Element} */ element, /** @type {unknown} */ calendar) =>
      Object.assign(this.addLate(element, "generic"), { calendar, key });
    for (const piece of this.outline.texts) if (box.contains(piece.element)) changingTexts.add(piece.element);
    for (const [element] of this.nodes)
      if (heading.some((control) => control === element || control.contains(element))) mark(element, "heading");
    if (previous) mark(previous, "previous-month");
    if (next) mark(next, "next-month");
    for (const [element, day] of days) {
      const cell = element.closest("td,button,[role=gridcell]") ?? element;
      const disabled = [element, cell].some(
        (at) => at.matches(":disabled,[aria-disabled=true]") || /disabled|unselectable/i.test(classText(at)),
      );
      const on = [element, cell].some(
        (at) => at.matches("[aria-selected=true]") || /(^|[ -])(selected|active)/i.test(classText(at)),
      );
      const control =
        ancestorsOf(element)
          .take(3)
          .find((at) => this.nodes.has(at)) ?? element;
      Object.assign(mark(control, { day }), { disabled, on });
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
    if (root) this.findSurfaces(root);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [];
    const children = assigned.length ? assigned : [...(root ?? element).childNodes];
    const isEmptyBox = !children.length && element.matches("div,span") && isShown(element);
    if (isEmptyBox || (element.localName.includes("-") && element.matches(":defined"))) noteShadowCandidate(element);

    const from = this.outline.mark();
    const catcher = this.surfaces.get(element);
    const isEditable = element instanceof HTMLElement && element.isContentEditable;
    const isField = catcher !== undefined || isEditable || element.matches("input,select,textarea");
    const inside = this.note(catcher ?? element, isField, isField ? [] : children, section, within);
    const heading = element instanceof HTMLElement && element.matches(HEADINGS) ? oneLine(element.innerText) : "";
    const name = heading || (element.matches(GROUPS) && computed(element, "Name"));
    let current = name ? { name, from: this.outline.mark() } : section;
    for (const child of catcher || isEditable ? panelsOf(element, catcher) : isField ? [] : children) {
      if (!(child instanceof Element)) continue;
      const next = this.walk(child, current, isField ? within : inside);
      if (next !== current && current !== section) current.to = this.outline.spans.get(child)?.from;
      current = next;
    }
    const to = this.outline.mark();
    this.outline.spans.set(element, { from, to });
    if (catcher) this.outline.spans.set(catcher, { from, to });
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
    const isTemporary = within.isTemporary || (element.matches(NOTICES) && !element.querySelector("a[href],button"));
    const own = oneLine(children.map((child) => (child instanceof Text ? child.data : "")).join(""));
    const isVisible = () => [surfaceOf(element) ?? element, labelOf(element)].some((shape) => shape && isShown(shape));
    if (own && !isTemporary && isShown(element)) this.outline.add(own, element, rows.length > 0, control === "button");
    if (/\d/.test(own) && element.closest(COUNTERS)) changingTexts.add(element);
    if (DAY_NUMBER.test(own) && isShown(element)) this.dayNumbers.push(element);

    const inside = {
      rows,
      control,
      isTemporary,
      notice: noticeOf(element, within),
      ...choiceOf(element, role, within),
    };
    const isRowSelected = () => element.matches("[aria-selected=true]") || /(^|[ _-])selected/.test(classText(element));
    const isSelected = rows[0] === element ? isRowSelected() : within.isSelected;
    if (!role && own && !control) role = "text";
    const looksClickable = () => !children.length && !control && getComputedStyle(element).cursor === "pointer";
    if (!role && (this.fits(element) || this.isExtra(element) || looksClickable())) role = "generic";
    if (role && isVisible()) {
      const node = describe(element, role, role === "text" ? own : nameOf(element, role), section.name);
      if (this.fits(element)) node.selector = this.selector;
      if (role === "text") Object.assign(node, { notice: inside.notice, on: isSelected });
      if (inside.choice && !isField) node.choice = labelOfChoice(inside.choice);
      if (inside.choice) node.on = /(^| )checked/.test(classText(inside.choice)) || node.on === true;
      node.does = inside.choice ? `choice ${handleOf(inside.choice)}` : purposeOf(element);
      this.nodes.set(element, node);
      this.controls.push({ node, element, name: node.name, section, rows });
    }
    return { ...inside, isSelected };
  }

  /**
   * The node that an event on this element is for: the control that it is in, or else its text.
   * @param {Element} element
   */
  nodeAt(element) {
    const enclosing = [...ancestorsOf(element)].map((at) =>
      this.nodes.get((at instanceof HTMLLabelElement && at.control) || this.surfaces.get(at) || at),
    );
    const isControl = (/** @type {Described | undefined} */ node) =>
      node && (node.calendar || !/^(text|generic|listbox)$/.test(node.role));
    const [control, own] = [enclosing.find(isControl), this.nodes.get(element)];
    // Of what is inside an editor, only the parts of its panels are nodes.
    const isInPanel = control?.field && own && !element.closest("label");
    return (isInPanel ? own : control) ?? own ?? this.textStandingFor(element);
  }

  /**
   * A press on the padding of a cell, a row or a card does what one on its first text would.
   * @param {Element} element
   */
  textStandingFor(element) {
    const isItem = element.matches(`${CELLS},${ROWS}`) || getComputedStyle(element).cursor === "pointer";
    const first = isItem
      ? this.controls.find((control) => element.contains(control.element) && control.node.name)
      : undefined;
    return first && (first.node.role === "text" || first.node.calendar) ? first.node : undefined;
  }

  /**
   * The view, with all the details of the nodes that `matters` picks.
   * @param {(node: Described) => boolean} matters
   * @param {boolean} looksWider Whether to add more of the texts around them.
   */
  view(matters, looksWider = false) {
    const kindOf = (/** @type {{node: Described}} */ { node }) => `${node.role}\n${node.name}\n${node.group}`;
    const chosen = this.controls.filter(({ node }) => matters(node) && !node.calendar);
    for (const control of chosen) Object.assign(control.node, details(control));
    // Where nothing else tells fields apart, or the controls of one row, their order does.
    const ordered = chosen.filter(({ node, rows }) => node.field || rows.length);
    for (const twins of Map.groupBy(
      ordered,
      (control) => `${kindOf(control)}\n${control.rows[0] && handleOf(control.rows[0])}`,
    ).values()) {
      for (const [at, { node }] of twins.entries())
        /** @type {string[]} */ (node.traits).push(`number ${at + 1} of ${twins.length}`);
    }
    for (const lookalikes of Map.groupBy(
      this.rowless.filter(({ node }) => matters(node)),
      kindOf,
    ).values()) {
      for (const [at, near] of this.outline.near(lookalikes).entries()) {
        lookalikes[at].node.near = near;
        if (looksWider) lookalikes[at].node.around = this.outline.wider(lookalikes, at);
      }
    }
    return {
      url: location.href,
      title: oneLine(document.title),
      nodes: [...this.nodes.values()],
      isLoading: document.readyState !== "complete",
      hasShadowCandidates: shadowCandidates.length > 0,
    };
  }
}

Object.assign(api, { takeShadowCandidates: () => shadowCandidates.splice(0, 500) });
