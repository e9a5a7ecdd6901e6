// The texts of a page in their order, and which of them tell one control from another like it.

/**
 * @typedef {{order: number, text: number, outsideRows: number}} Mark A place in the walk, and in both lists of texts.
 */
/** @typedef {{from: Mark, to: Mark}} Span */
/**
 * @typedef {{name: string, from: Mark, to?: Mark}} Section The part of the page under a heading or in a labelled
 * group.
 */
/**
 * @typedef {{element: Element, name: string, section: Section, rows: Element[]}} Control Its innermost row is first.
 */
/** @typedef {{text: string, order: number, element: Element, inRow: boolean, inButton: boolean}} PageText */

const ROW_TEXTS = 24;
/** A box with this many texts is taken to be a whole card, and is not widened further. */
const ENOUGH_TEXTS = 8;
/** Of a box with more texts than this, only a sample is taken. */
const ALL_TEXTS = 12;
/** A replay looks at this many texts around a control, because new ones may have come between those recorded. */
const WIDER_TEXTS = 40;
/** A control with this many texts is a card by itself. */
const OWN_TEXTS = 3;
const OUTERMOST = "body,main,nav,dialog,[role=dialog],[role=alertdialog],[role=navigation],[role=menubar],[role=menu]";
/** `Node::CHANGING_TEXT` in Rust. */
const CHANGING_TEXT = "\ufffc";

/**
 * Texts that say nothing of where a control is: figures that changed as the user typed, and a calendar's.
 * @type {WeakSet<Element>}
 */
const changingTexts = new WeakSet();

/** @param {string} text */
const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Where a link leads, if that alone says which link it is. Queries and fragments are not ours to keep.
 * @param {Control} control
 */
function destination({ element, name }) {
  const href = element.localName === "a" ? oneLine(element.getAttribute("href")) : "";
  const route = href.startsWith(location.pathname) && /[?#]/.test(href) ? href.slice(location.pathname.length) : href;
  if (/^[?#]!?\/$/.test(route) || (route.length > 1 && lettersOf(route) === lettersOf(name))) return name;
  return /[?#;@]|^(?!http)\w+:/.test(href) ? "" : href;
}

class Outline {
  /** @type {PageText[]} */
  texts = [];
  /**
   * Those that are in no row.
   * @type {PageText[]}
   */
  outsideRows = [];
  /** @type {Map<Element, Span>} */
  spans = new Map();
  order = 0;

  /** @returns {Mark} */
  mark() {
    return { order: this.order++, text: this.texts.length, outsideRows: this.outsideRows.length };
  }

  /**
   * @param {string} text
   * @param {Element} element
   * @param {boolean} inRow
   * @param {boolean} inButton
   */
  add(text, element, inRow, inButton) {
    const piece = { text, element, inRow, inButton, order: this.order++ };
    this.texts.push(piece);
    if (!inRow) this.outsideRows.push(piece);
  }

  /**
   * @param {Element} element
   * @param {number} order
   */
  holds(element, order) {
    const span = this.spans.get(element);
    return span !== undefined && span.from.order <= order && order <= span.to.order;
  }

  /**
   * The texts of its row. A row of nothing but buttons does not identify it, so an outer row that does is preferred.
   * @param {Control} control
   */
  row({ element, name, rows }) {
    const lists = rows.map((row) => {
      const { from, to } = this.spans.get(row) ?? { from: { text: 0 }, to: { text: 0 } };
      return this.texts.slice(from.text, Math.min(to.text, from.text + ROW_TEXTS));
    });
    const identifies = (/** @type {PageText} */ piece) =>
      !piece.inButton && piece.text !== name && !this.holds(element, piece.order);
    const identifying = rows[0] === element ? lists[0] : lists.find((list) => list.some(identifies));
    return { texts: (identifying ?? lists[0] ?? []).map((piece) => piece.text), identifies: identifying !== undefined };
  }

  /**
   * The texts near each of some controls that have the same role, name and heading.
   * @param {Control[]} lookalikes In their order.
   */
  near(lookalikes) {
    const neighbours = (/** @type {number} */ at) => [lookalikes[at - 1], lookalikes[at + 1]].filter(Boolean);
    const lists = lookalikes.map((control, at) => {
      const leadsTo = destination(control);
      return leadsTo ? [leadsTo] : this.around(control, neighbours(at), ENOUGH_TEXTS);
    });
    const alike = Map.groupBy(lists, (list) => list.join("\n"));
    const isAlone = (/** @type {string[]} */ list) => alike.get(list.join("\n"))?.length === 1;
    return lists.map((list, at) => (isAlone(list) ? list : this.around(lookalikes[at], neighbours(at), Infinity)));
  }

  /**
   * A large box's first three texts, the six before the control and the three after it.
   * @param {Span} box
   * @param {Span} own
   */
  sample({ from, to }, own) {
    const middle = Math.max(from.outsideRows, own.from.outsideRows - 6);
    return [
      ...this.outsideRows.slice(from.outsideRows, Math.min(from.outsideRows + 3, middle)),
      ...this.outsideRows.slice(middle, own.from.outsideRows),
      ...this.outsideRows.slice(own.to.outsideRows, Math.min(own.to.outsideRows + 3, to.outsideRows)),
    ];
  }

  /**
   * Widens a box around the control until it has enough texts, or would take in a lookalike.
   * @param {Control} control
   * @param {Span} own
   * @param {Control[]} neighbours
   * @param {number} enough
   */
  box({ element, section, rows }, own, neighbours, enough) {
    // The other rows of its own list come and go, so their texts don't count.
    const kind = rows.length ? "outsideRows" : "text";
    let box = own;
    for (const at of ancestorsOf(element)) {
      if (neighbours.some((other) => this.holds(at, this.spans.get(other.element)?.from.order ?? -1))) break;
      box = this.spans.get(at) ?? box;
      const count = box.to[kind] - box.from[kind] - (own.to[kind] - own.from[kind]);
      if (count >= enough || box.from.order < section.from.order || at.matches(OUTERMOST)) break;
    }
    const from = box.from.order < section.from.order ? section.from : box.from;
    const to = section.to && section.to.order < box.to.order ? section.to : box.to;
    return { from, to };
  }

  /**
   * @param {Control} control
   * @param {Control[]} neighbours
   * @param {number} enough
   */
  around(control, neighbours, enough) {
    const { element, name, rows } = control;
    const own = this.spans.get(element);
    if (!own || (own.to.text - own.from.text >= OWN_TEXTS && enough < Infinity)) return [];
    const { from, to } = this.box(control, own, neighbours, enough);
    const isSmall = !rows.length && to.text - from.text <= ALL_TEXTS;
    return (isSmall ? this.texts.slice(from.text, to.text) : this.sample({ from, to }, own))
      .filter((piece) => piece.text !== name && !this.holds(element, piece.order))
      .map((piece) => (changingTexts.has(piece.element) ? CHANGING_TEXT : piece.text));
  }

  /**
   * The texts of a wider box, the nearest first, each with the shape of its element.
   * @param {Control[]} lookalikes In their order.
   * @param {number} at Which of them.
   */
  wider(lookalikes, at) {
    const control = lookalikes[at];
    const own = this.spans.get(control.element);
    if (!own || destination(control)) return [];
    const { from, to } = this.box(control, own, [lookalikes[at - 1], lookalikes[at + 1]].filter(Boolean), WIDER_TEXTS);
    const before = this.texts.slice(Math.max(from.text, own.from.text - WIDER_TEXTS), own.from.text).toReversed();
    const after = this.texts.slice(own.to.text, Math.min(to.text, own.to.text + WIDER_TEXTS));
    return [...before, ...after].map(({ text, element, inRow }, place) => ({
      text: changingTexts.has(element) ? CHANGING_TEXT : text,
      shape: inRow ? "" : `${place < before.length ? "before" : "after"} ${classSelector(element)}`,
    }));
  }
}
