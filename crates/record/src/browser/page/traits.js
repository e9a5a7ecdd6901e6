// All that tells a control from another, beyond its role, its name and the texts around it.

/** Classes that come and go with the pointer, the focus or the value, or that a build tool has made up. */
const PASSING_CLASS =
  /active|focus|hover|selected|checked|open|show|hid|valid|error|empty|blank|dirty|touch|pristine|edit(ing|ed)|highlight|drag|chosen|disabled|current|odd|even|first|last|^(is|has|ng|css|sc|jsx)-|\d{2}/i;
const ICON_NAME = /(?:^|[ #_-])(?:\w*icon|fa|bi|mdi|lucide|feather|ti|pi|ri)-([a-z][a-z-]+)/g;
const ICON_STYLE = /^(solid|regular|light|fw|xs|sm|lg|xl|small|large|only|btn|button|wrap\w*|container|left|right)\b/;
/** An id that is counted up or drawn by lot as the page loads. The digit of `select2-supplier` is neither. */
const MADE_UP_ID = /(^|[^a-z])\d|\d($|[^_-])|^[:«_]/i;

/**
 * @param {Element} element
 * @param {string} name
 */
function attributeSelector(element, name) {
  const value = element.getAttribute(name);
  return value && value.length <= 80 && /^[ -~]+$/.test(value) ? `[${name}=${JSON.stringify(value)}]` : "";
}

/** @param {Element} element */
function classSelector(element) {
  const classes = [...element.classList].filter((name) => !PASSING_CLASS.test(name)).slice(0, 4);
  return element.localName + classes.map((name) => `.${CSS.escape(name)}`).join("");
}

/**
 * Selectors by what the page's author has called it.
 * @param {Element} element
 */
function givenSelectors(element) {
  const given = ["data-testid", "data-test", "data-cy", "name"].map((name) => attributeSelector(element, name));
  const pointers = ["id", "aria-labelledby", "data-action", "data-id", "data-name"];
  const lasting = pointers.filter((name) => !MADE_UP_ID.test(element.getAttribute(name) ?? ""));
  return [...given, ...lasting.map((name) => attributeSelector(element, name))].filter(Boolean);
}

/** @param {Element} element */
function keyOf(element) {
  return givenSelectors(element)[0] ?? classSelector(surfaceOf(element) ?? element);
}

/**
 * What its picture is called, by the conventions of icon sets: `filter` for `fa-filter` or `#icon-filter`.
 * @param {Element} element
 */
function iconOf(element) {
  const pictures = [element, ...element.querySelectorAll("i,span,svg,use")].slice(0, 4);
  const marks = pictures.flatMap((picture) => [classText(picture), picture.getAttribute("href") ?? ""]).join(" ");
  const names = [...marks.matchAll(ICON_NAME)].map(([, name]) => name).filter((name) => !ICON_STYLE.test(name));
  const name = names.at(-1) ?? pictures.map((picture) => picture.getAttribute("data-icon")).find(Boolean) ?? "";
  return oneLine(name.replaceAll("-", " "));
}

/**
 * The heading of the column that it is in.
 * @param {Element} element
 */
function columnOf(element) {
  const cell = element.closest(CELLS);
  const table = cell?.closest("table,[role=grid],[role=table],[role=treegrid]");
  if (!cell || !table) return "";
  const position = ["col-id", "tabulator-field", "data-field", "aria-colindex"]
    .map((name) => attributeSelector(cell, name))
    .find(Boolean);
  if (position)
    return shownText(table.querySelector(`[role=columnheader]${position}`) ?? document.createElement("i")) || position;
  const headings = table.querySelector("tr:has(> th):not(:has(> td)),[role=row]:has([role=columnheader])");
  const heading = headings?.children[[...(cell.parentElement?.children ?? [])].indexOf(cell)];
  return heading ? shownText(heading) : "";
}

/**
 * What the other fields of its row hold, such as the key beside a value.
 * @param {Element} element
 * @param {Element} row
 */
function valuesBeside(element, row) {
  const others = [...row.querySelectorAll("input[type=text],input:not([type]),[contenteditable]")];
  const fields = others.filter((other) => other !== element && isShown(other)).map(fieldOf);
  return fields.flatMap((field) => (field?.value && !field.concealed ? [oneLine(field.value)] : [])).slice(0, 3);
}

/**
 * The most lasting first.
 * @param {Element} element
 * @param {Element | undefined} row
 */
function traitsOf(element, row) {
  const shape = surfaceOf(element) ?? element;
  const icon = element.querySelector("use,img,svg[class],i[class],span[class]");
  const picture = icon?.getAttribute("href") ?? icon?.getAttribute("xlink:href") ?? icon?.getAttribute("src");
  const owner = ancestorsOf(shape).drop(1).take(8).flatMap(givenSelectors).next().value;
  const isButton = element.matches("button,[type=submit],[type=radio],[type=checkbox]");
  const traits = [
    ...(row ? valuesBeside(element, row).map((value) => `beside ${value}`) : []),
    ...givenSelectors(element),
    columnOf(element) && `column ${columnOf(element)}`,
    isButton && !/\d/.test(element.getAttribute("value") ?? "") && attributeSelector(element, "value"),
    element instanceof HTMLSelectElement &&
      `options ${[...element.options].slice(0, 2).map((option) => oneLine(option.label))}`,
    attributeSelector(element, "type"),
    classSelector(shape),
    icon && `icon ${picture?.replace(/\?.*/, "").slice(-60) ?? classSelector(icon)}`,
    owner && `inside ${owner}`,
    element.closest("nav,header,footer,aside,main") &&
      `inside ${element.closest("nav,header,footer,aside,main")?.localName}`,
  ];
  return traits.filter((trait) => typeof trait === "string" && trait !== "");
}

/**
 * The same for two controls that are sure to do the same: links to one address, or like buttons of one form.
 * @param {Element} element
 */
function purposeOf(element) {
  if (element instanceof HTMLAnchorElement)
    return /^(#|javascript:|$)/.test(element.getAttribute("href") ?? "") ? "" : element.href;
  if (!(element instanceof HTMLButtonElement || element instanceof HTMLInputElement)) return "";
  if (element.type !== "submit" || !element.form || element.hasAttribute("onclick")) return "";
  const marks = [...element.attributes].filter(({ name }) => /^(name|value|formaction|data-|hx-)/.test(name));
  return JSON.stringify([[...document.forms].indexOf(element.form), marks.map(({ value }) => value)]);
}

/**
 * What else it answers to. A name can change under the pointer, when a hidden text takes the place of a title.
 * @param {Element} element
 * @param {string} name
 */
function aliasesOf(element, name) {
  const texts = [
    element.getAttribute("title"),
    element.getAttribute("placeholder"),
    !name && element.matches("[role=combobox]") ? computed(element, "Name") : "",
  ];
  if (element.matches("a,button,[role=button],[role=menuitem]")) texts.push(element.textContent);
  return texts.map(oneLine).filter((text) => text && text !== name);
}

/** What the page around calls this frame, if it is of the same site. */
const labelOfFrame = () =>
  frameElement ? looseLabel(frameElement) || oneLine(frameElement.getAttribute("title")) : "";

/**
 * The label that stands before a control without being tied to it, as when a widget has replaced the labelled field.
 * @param {Element} element
 */
function looseLabel(element) {
  for (const box of ancestorsOf(surfaceOf(element) ?? element).take(6)) {
    let before = box.previousElementSibling;
    for (let steps = 0; before && steps < 3; before = before.previousElementSibling, steps++) {
      if (!isShown(before) || before.clientHeight === 1 || before.matches("[aria-hidden=true]")) continue;
      if (before.matches("label,legend,dt,th") && !before.querySelector("input,select,textarea"))
        return shownText(before);
      if (before.matches("input,select,textarea") || before.querySelector("input,textarea")) return "";
    }
    if (box.parentElement?.matches("label")) return ownText(box.parentElement);
  }
  return "";
}
