/** @typedef {import("@playwright/test").Locator} Locator */
/** @typedef {import("@playwright/test").Page | import("@playwright/test").FrameLocator | Locator} Scope */

const ANY = /.*/;
const COUNT = /[\d.,]+/;

/**
 * A pattern for a whole text, whatever its case and spacing.
 * @param {(string | RegExp)[]} parts
 */
function whole(...parts) {
  const literal = (/** @type {string} */ text) => {
    const escaped = text.replaceAll(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(/\s+/g, "\\s*");
    // A link between quotes is not part of the recorded text, and a count takes its plural along.
    const loose = escaped.replaceAll("“”", "“.*”");
    return parts.includes(COUNT) ? loose.replaceAll(/(?<=[a-z]{2})s?\b/g, "s?") : loose;
  };
  return new RegExp(
    `^\\s*${parts.map((part) => (typeof part === "string" ? literal(part) : part.source)).join("")}\\s*$`,
    "is",
  );
}

/**
 * @param {Scope} scope
 * @param {any} role
 * @param {RegExp} name
 */
function control(scope, role, name) {
  return scope.getByRole(role, { name }).or(scope.getByRole(role).filter({ hasText: name }));
}

/**
 * @param {Scope} scope
 * @param {RegExp} name
 */
function named(scope, name) {
  return scope.getByLabel(name).or(scope.getByRole("button", { name })).or(scope.getByRole("link", { name }));
}

/**
 * @param {Scope} scope
 * @param {RegExp} label
 */
function option(scope, label) {
  const options = scope.locator(
    "[role=option],[role=menuitemradio],[class*=suggest] li,[class*=autocomplete] li,[role=combobox] .item",
  );
  const withLabel = options.filter({ hasText: label }).or(options.filter({ has: options.page().getByText(label) }));
  return withLabel.filter({ hasNotText: /^\s*(add|create|no results)\b/i });
}

/**
 * The innermost row that has all the texts.
 * @param {Scope} scope
 * @param {RegExp[]} texts
 */
function rowWith(scope, ...texts) {
  const anyRow = "li,tr,article,[role=row],[role=listitem]";
  const page = scope.locator(anyRow).page();
  const withTexts = (/** @type {Locator} */ rows) =>
    texts.reduce((left, text) => left.filter({ has: page.getByText(text) }), rows);
  return withTexts(scope.locator(anyRow)).filter({ hasNot: withTexts(page.locator(anyRow)) });
}

/**
 * @param {Locator} row
 * @param {RegExp} heading
 */
async function cell(row, heading) {
  const table = row.locator("xpath=ancestor::*[self::table or @role='grid' or @role='table'][1]");
  const headings = table.locator("thead th,tr:first-child th,[role=columnheader]");
  await expect(headings.filter({ hasText: heading })).toHaveCount(1);
  const place = (await headings.allInnerTexts()).findIndex((text) => heading.test(text));
  return row.locator("td,th,[role=gridcell],[role=cell]").nth(place);
}

/**
 * Of several like controls, the one that has the most of these texts closest around it.
 * @param {Locator} twins
 * @param {RegExp[]} texts
 */
async function nearest(twins, ...texts) {
  await expect(twins.first()).toBeVisible();
  const scores = await twins.evaluateAll((elements, patterns) => {
    const score = (/** @type {Element} */ element) => {
      let box = element;
      while (box.parentElement && elements.filter((other) => box.parentElement?.contains(other)).length === 1)
        box = box.parentElement;
      const heading = document
        .evaluate("preceding::*[self::h1 or self::h2 or self::h3 or self::h4][1]", element)
        .iterateNext();
      const shown = [
        ...(box instanceof HTMLElement ? box.innerText : "").split(/[\n\t]/),
        heading?.textContent,
        element.getAttribute("href"),
      ];
      return patterns.filter((pattern) => shown.some((text) => pattern.test(text ?? ""))).length;
    };
    return elements.map(score);
  }, texts);
  const best = Math.max(...scores);
  const links = await twins.evaluateAll((elements) =>
    elements.map((element) => element.getAttribute("href") ?? element.closest("form")?.action),
  );
  const rivals = new Set(scores.flatMap((score, at) => (score === best ? [links[at] ?? at] : [])));
  expect(rivals.size, "one of the like controls stands by the recorded texts").toBe(1);
  return twins.nth(scores.indexOf(best));
}

/**
 * Fills a field, a select or a slider, and checks that it has kept the value.
 * @param {Locator} locator
 * @param {string} text
 */
async function enter(locator, text) {
  // Typing may bring out a second field like it.
  const field = await locator.elementHandle();
  if (!field) throw new Error("the field is not there");
  if (await field.evaluate((element) => element.localName === "select")) return void (await field.selectOption(text));
  if (await field.evaluate((element) => element.matches("[role=slider]:not(input)")))
    return slide(locator, Number(text));
  await field.fill(text);
  await field.dispatchEvent("keyup");
  // Some widgets take in the text a moment later, and would then open their list again.
  await locator.page().waitForTimeout(400);
  const bare = (/** @type {string} */ value) => value.toLowerCase().replaceAll(/[\s()-]/g, "");
  const held = await field.evaluate((element) => Reflect.get(element, "value") ?? element.textContent);
  expect(bare(held) === bare(text), "the field holds what was typed").toBe(true);
}

/**
 * A code editor takes its keys in a hidden element.
 * @param {Locator} target
 * @param {string} key
 */
async function press(target, key) {
  await target.waitFor();
  const catcher = target.locator("textarea,.native-edit-context").first();
  await ((await catcher.count()) ? catcher : target).press(key);
}

/**
 * @param {Locator} slider
 * @param {number} wanted
 */
async function slide(slider, wanted) {
  await expect(async () => {
    const now = Number(await slider.getAttribute("aria-valuenow"));
    if (now !== wanted) await slider.press(now < wanted ? "ArrowRight" : "ArrowLeft");
    expect(now).toBe(wanted);
  }).toPass({ intervals: [0], timeout: 25000 });
}

/**
 * @param {Locator} opener A file input, or what opens its chooser.
 * @param {string} paths One on each line.
 */
async function upload(opener, paths) {
  if (await opener.evaluate((element) => element.matches("[type=file]")))
    return opener.setInputFiles(paths.split("\n"));
  const [chooser] = await Promise.all([opener.page().waitForEvent("filechooser"), opener.click()]);
  await chooser.setFiles(paths.split("\n"));
}

/**
 * Types into a rich-text or code editor, in place of its text or after it.
 * @param {Locator} editor
 * @param {string} text
 * @param {{append: boolean, separator: string | null, ending: string[]}} how The ending is keys that begin new lines.
 */
async function typeInto(editor, text, { append, separator, ending }) {
  const { keyboard } = editor.page();
  await editor.click({ force: true });
  await keyboard.press(append ? "ControlOrMeta+End" : "ControlOrMeta+a");
  await keyboard.insertText(separator && !text.startsWith(separator) ? separator + text : text);
  for (const key of ending) await keyboard.press(key);
  await editor.page().waitForTimeout(200);
}

/**
 * @param {Locator} item
 * @param {Locator} to
 * @param {string} side
 */
async function drag(item, to, side) {
  const listItem =
    "xpath=ancestor-or-self::*[self::li or self::tr or @draggable='true' or @role='row' or @role='listitem'][1]";
  const isBeside = side === "before" || side === "after";
  const place = isBeside && (await to.locator(listItem).count()) ? to.locator(listItem) : to;
  await item.hover();
  const [from, box] = [await item.boundingBox(), await place.boundingBox()];
  if (!from || !box) throw new Error("the item or its destination is not visible");
  // A list makes room under the pointer, so an item lands before what it comes to from below, and after it from above.
  const isSameList = Math.abs(from.x - box.x) < box.width;
  const beyond = !isSameList
    ? 0
    : side === "after" && from.y > box.y
      ? 1
      : side === "before" && from.y < box.y
        ? -1
        : 0;
  const share = beyond + (side === "onto" ? 0.5 : (side === "before") === (beyond === 0) ? 0.2 : 0.8);
  const { mouse } = item.page();
  await mouse.down();
  await mouse.move(from.x + from.width / 2 + 6, from.y + from.height / 2 + 6, { steps: 3 });
  for (const nudge of [0, 1, 0, 1]) {
    await item.page().waitForTimeout(80);
    await mouse.move(box.x + box.width / 2 + nudge, box.y + box.height * share);
  }
  await mouse.up();
}

/**
 * Turns the open calendar to the day's month, and clicks the day.
 * @param {Locator} body
 * @param {string} day As YYYY-MM-DD.
 * @param {string} reader The source of `findCalendars`.
 */
async function pickDay(body, day, reader) {
  const find = `(body, day) => { ${reader}
    const [calendar] = findCalendars([...body.querySelectorAll("*")].filter((at) => dayNumber(at) && takesRoom(at)));
    const days = [...(calendar?.days ?? [])];
    const shown = days.find(([, date]) => date === day)?.[0];
    return [shown ?? (day < days[0]?.[1] ? calendar?.previous : calendar?.next), shown !== undefined];
  }`;
  await expect(async () => {
    const found = await body.evaluateHandle(
      (element, [source, wanted]) => (0, eval)(source)(element, wanted),
      [find, day],
    );
    await (await found.getProperty("0")).asElement()?.click();
    expect(await (await found.getProperty("1")).jsonValue(), "the calendar shows the day").toBe(true);
  }).toPass({ intervals: [50], timeout: 25000 });
}
