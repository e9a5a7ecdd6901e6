// Reads date pickers by what they all have: a grid of days, a month and a year above it, and two arrows.
// An exported Playwright test carries this file along, so it uses nothing from the others.

/**
 * @typedef {object} Calendar
 * @property {Element} box
 * @property {Map<Element, string>} days Each as YYYY-MM-DD.
 * @property {Element | undefined} previous
 * @property {Element | undefined} next
 * @property {Element[]} heading The other controls that change the month.
 */

const DAY_NUMBER = /^(0?[1-9]|[12]\d|3[01])$/;
const SHORTEST_MONTH = 28;

/** @param {Element} element */
const takesRoom = (element) =>
  element.getClientRects().length > 0 && element.checkVisibility({ visibilityProperty: true });

/** @param {Element} element */
const dayNumber = (element) =>
  Number(
    [...element.childNodes].find((child) => child instanceof Text && DAY_NUMBER.test(child.data.trim()))?.textContent,
  );

/**
 * The month that a text names, counted from the year 0, in the page's language, the browser's or English.
 * @param {string} text
 */
function monthNamed(text) {
  const year = /(?<!\d)(19|20)\d\d(?!\d)/.exec(text)?.[0];
  if (!year) return undefined;
  const numbered = /\d{4}\s*[年년-]\s*(\d\d?)/.exec(text)?.[1];
  if (numbered) return Number(year) * 12 + Number(numbered) - 1;
  const words = text.toLowerCase().split(/\P{L}+/u);
  for (const language of [document.documentElement.lang, navigator.language, "en", "de", "fr", "es"]) {
    if (!/^[a-z]{2,3}(-|$)/i.test(language)) continue;
    const format = new Intl.DateTimeFormat(language.split("-")[0], { month: "long" });
    const names = Array.from({ length: 12 }, (_, month) => format.format(new Date(2000, month)).toLowerCase());
    const month = [
      (/** @type {string} */ name) => words.includes(name),
      (/** @type {string} */ name) => words.includes(name.slice(0, 3)),
    ]
      .map((isNamed) => names.findIndex(isNamed))
      .find((found) => found >= 0);
    if (month !== undefined) return Number(year) * 12 + month;
  }
  return undefined;
}

/**
 * What a person reads in a box, with the values of its selects and inputs.
 * @param {Node} node
 * @returns {string}
 */
function readableText(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || !node.checkVisibility()) return "";
  if (node instanceof HTMLSelectElement) return node.selectedOptions[0]?.label ?? "";
  if (node instanceof HTMLInputElement) return /^\d{4}$|^\D+$/.test(node.value) ? node.value : "";
  return [...node.childNodes].map(readableText).join(" ");
}

/**
 * The days of the grid's own month: the cells from the first 1 on, for as long as they count up.
 * @param {Element[]} cells
 */
function ownDays(cells) {
  const first = cells.findIndex((cell) => dayNumber(cell) === 1);
  const after = cells.findIndex((cell, at) => at > first && dayNumber(cell) !== at - first + 1);
  const days = first < 0 ? [] : cells.slice(first, after < 0 ? undefined : after);
  if (days.length < SHORTEST_MONTH) return [];
  // A numbered list is no calendar: the 8th stands below the 1st, and the 2nd does not.
  const [one, two, eight] = [days[0], days[1], days[7]].map((day) => day.getBoundingClientRect());
  const isBelow = (/** @type {DOMRect} */ box) => Math.abs(box.left + box.right - one.left - one.right) < 24;
  return isBelow(eight) && !isBelow(two) ? days : [];
}

/**
 * The arrow that turns by one month.
 * @param {Element[]} controls
 * @param {RegExp} direction
 */
function monthArrow(controls, direction) {
  const words = (/** @type {Element} */ control) =>
    ["class", "aria-label", "title", "data-action", "name"].map((name) => control.getAttribute(name)).join(" ") +
    (control.children.length ? "" : ` ${control.textContent?.trim()}`);
  const arrows = controls.filter((control) => direction.test(words(control)));
  return (
    arrows.find((arrow) => !/year|super|double|decade|[«»]/i.test(words(arrow))) ??
    arrows.find((arrow) => !/year|super/i.test(words(arrow)))
  );
}

/**
 * @param {Element} grid
 * @param {Element[]} cells
 * @returns {Calendar | undefined}
 */
function readCalendar(grid, cells) {
  const own = ownDays(cells);
  if (!own.length) return undefined;
  const cellOf = (/** @type {Element} */ day) => day.closest("td,[role=gridcell]") ?? day;
  const labels = [own[14], own[14].parentElement, cellOf(own[14])].flatMap((at) =>
    ["aria-label", "title", "data-day", "data-date"].map((name) => at?.getAttribute(name)),
  );
  let month = labels.map((label) => monthNamed(label ?? "")).find((found) => found !== undefined);
  let box = grid;
  let controls = /** @type {Element[]} */ ([]);
  let arrows = /** @type {(Element | undefined)[]} */ ([]);
  for (
    let level = 0, at = /** @type {Element | null} */ (grid);
    at && at !== document.body && level < 6;
    level++, at = at.parentElement
  ) {
    const named = monthNamed(readableText(at));
    if (month === undefined && named !== undefined) box = at;
    month ??= named;
    const isOutsideDays = (/** @type {Element} */ element) =>
      !cells.some((cell) => element.contains(cell) || cell.contains(element));
    controls = [...at.querySelectorAll("*")].filter((element) => takesRoom(element) && isOutsideDays(element));
    arrows = [/prev|back\b| [‹«<←]$/i, /next|forward| [›»>→]$/i].map((direction) => monthArrow(controls, direction));
    if (month !== undefined && arrows.some(Boolean)) {
      box = at;
      break;
    }
  }
  if (month === undefined) return undefined;

  const days = new Map();
  for (const [at, cell] of cells.entries()) {
    const itsMonth = month + (own.includes(cell) ? 0 : Math.sign(at - cells.indexOf(own[0])));
    const date = new Date(Date.UTC(Math.floor(itsMonth / 12), itsMonth % 12, dayNumber(cell)));
    days.set(cell, date.toISOString().slice(0, 10));
  }
  const changesMonth = (/** @type {Element} */ control) =>
    box.contains(control) &&
    (/month|year|prev|next/i.test(`${control.getAttribute("class")} ${control.getAttribute("aria-label")}`) ||
      (control.matches("select") && !/hour|minute|time/i.test(control.outerHTML.slice(0, 200))));
  return { box, days, previous: arrows[0], next: arrows[1], heading: controls.filter(changesMonth) };
}

/**
 * @param {Element[]} numbers The visible elements whose text is a number from 1 to 31, in their order.
 * @returns {Calendar[]}
 */
function findCalendars(numbers) {
  if (numbers.length < SHORTEST_MONTH) return [];
  const cells = numbers.filter(
    (cell) => !cell.closest("th,[role=rowheader],[class*=week-col],[class*=week-n],[class*=weekN],[class*=weekw],.cw"),
  );
  const counts = new Map();
  for (const cell of cells)
    for (let at = cell.parentElement; at; at = at.parentElement) counts.set(at, (counts.get(at) ?? 0) + 1);
  const gridOf = (/** @type {Element} */ cell) => {
    let at = cell.parentElement;
    while (at && counts.get(at) < SHORTEST_MONTH) at = at.parentElement;
    return at;
  };
  const grids = [...Map.groupBy(cells, gridOf)].filter(([, days]) => days.length <= 42);
  return grids.flatMap(([grid, days]) => (grid && readCalendar(grid, days)) ?? []);
}
