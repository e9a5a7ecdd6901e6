// What an element is to a person: a control, a row, a heading, a message or an option.

/**
 * @typedef {object} Ancestry What an element is inside of.
 * @property {Element[]} rows The innermost first.
 * @property {string} control
 * @property {boolean} isTemporary
 * @property {"message" | "error"} [notice]
 * @property {boolean} [inChoices]
 * @property {Element} [choice]
 * @property {boolean} [isSelected]
 */

const CONTROLS = "a[href],button,input,select,textarea,summary,[role],[tabindex],[onclick],[contenteditable],img[alt]";
const ROLES =
  /^(button|link|checkbox|radio|switch|tab|menuitem.*|option|treeitem|textbox|searchbox|combobox|listbox|slider|spinbutton|image)$/;
const ROWS = "li,tr,article,[role=row],[role=listitem]";
const GROUPS =
  "dialog,form,fieldset,section,nav,[role=dialog],[role=alertdialog],[role=group],[role=region],[role=menu]";
const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,[role=heading]";
/** Their text is temporary, so it can be an effect but can't identify a control. */
const NOTICES = "output,[role=status],[role=alert],[role=timer],[role=log]";
const MESSAGE_CLASS = /success|toast|flash|snackbar|messagelist|(^|[ -])(alert|notice)( |$)/i;
const ERROR_CLASS = /(^|[ _-])(errors?|errorlist|errornote|danger|invalid|negative|failure)($|[ _-])/i;
/** Where an editor counts its lines, words or characters. */
const COUNTERS = "[class*=statusbar],[class*=status-bar],[class*=word-count],[class*=char-count],[class*=wordcount]";
/** Lists of options that have no role to say so. */
const CHOICES_CLASS = /suggest|autocomplete|typeahead|dropdown-content|(select2|chosen)-results/i;

/**
 * How the page marks the element as a report on an action. In a table, that is the state of a record instead.
 * @param {Element} element
 * @param {Ancestry} within
 */
function noticeOf(element, within) {
  if (element === document.body || element.matches("html,form,main") || within.rows.some((row) => row.matches("tr")))
    return undefined;
  if (ERROR_CLASS.test(classText(element))) return "error";
  return within.notice ?? (element.matches(NOTICES) || MESSAGE_CLASS.test(classText(element)) ? "message" : undefined);
}

/**
 * Whether its children are options, and which option it is in.
 * @param {Element} element
 * @param {string} role
 * @param {Ancestry} within
 */
function choiceOf(element, role, within) {
  // The browser denies the role to an option that has a list item between it and its list.
  if (/^(option|menuitemradio)$/.test(role) || element.matches("[role=option]")) return { choice: element };
  if (within.choice) return { choice: within.choice };
  const isItem = () => element.matches("a,li,button,[class~=item],[class*=option]") || ownText(element) !== "";
  if (within.inChoices && isItem() && shownText(element)) return { choice: element };
  const isPopup = () => /absolute|fixed/.test(getComputedStyle(element).position);
  const isNamedList = CHOICES_CLASS.test(classText(element)) && !element.querySelector("input,textarea");
  return { inChoices: within.inChoices || ((isNamedList || within.control === "combobox") && isPopup()) };
}

/**
 * Its first line. The others describe it.
 * @param {Element} choice
 */
function labelOfChoice(choice) {
  const lines = (choice instanceof HTMLElement ? choice.innerText : "").split("\n");
  return oneLine(lines.find((line) => /[\p{L}\p{N}]/u.test(line))) || computed(choice, "Name");
}
