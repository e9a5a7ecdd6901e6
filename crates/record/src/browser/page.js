// Runs in every frame, in an isolated world. It describes what is there and what the user does, and decides nothing.
// What it sends is raw, and goes no further than the recorder's memory.

/** @typedef {{handle: string, role: string, name: string, row: string[], group: string, [more: string]: unknown}} Described */
/** @typedef {{x?: number, y?: number, cover?: string}} Point */

Object.assign(globalThis, { wb: (() => {
  const CONTROLS = "a[href],button,input,select,textarea,summary,[role],[tabindex],[onclick],[contenteditable],img[alt]";
  const ROLES = /^(button|link|checkbox|radio|switch|tab|menuitem.*|option|treeitem|textbox|searchbox|combobox|listbox|slider|spinbutton|image)$/;
  const ROWS = "li,tr,article,[role=row],[role=listitem]";
  const GROUPS = "dialog,form,fieldset,section,nav,[role=dialog],[role=alertdialog],[role=group],[role=region],[role=menu]";
  const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,[role=heading]";
  const NOT_TEXT = /^(button|submit|reset|image|checkbox|radio|file)$/;
  const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
  const NODE_LIMIT = 20000;

  /** @type {WeakMap<Element, ShadowRoot>} */ const closedRoots = new WeakMap();
  /** @type {WeakMap<Element, string>} */ const handles = new WeakMap();
  /** @type {WeakSet<Node>} */ const concealed = new WeakSet();
  /** @type {WeakSet<Element>} */ const probed = new WeakSet();
  /** @type {Map<string, Element>} */ let elements = new Map();
  /** @type {Map<Element, Described>} */ let described = new Map();
  /** @type {Element[]} */ let hosts = [];
  let [made, recording, watchUntil, timer, lastScroll, valueBefore] = [0, false, 0, 0, 0, ""];
  /** @type {Element | null} */ let typingIn = null;
  /** @type {Element | null} */ let expected = null;
  let strayed = false;

  const tidy = (/** @type {string | null | undefined} */ text) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, 300).toWellFormed();
  const computed = (/** @type {Element} */ element, /** @type {string} */ what) => tidy(Reflect.get(element, `computed${what}`));
  const shadowOf = (/** @type {Element} */ element) => element.shadowRoot ?? closedRoots.get(element);
  const parentOf = (/** @type {Element} */ element) =>
    element.assignedSlot ?? element.parentElement ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
  const labelOf = (/** @type {Element} */ element) => (element instanceof HTMLInputElement ? element.labels?.[0] : undefined);
  const isEditor = (/** @type {Element} */ element) => element instanceof HTMLElement && element.isContentEditable;

  /** @param {Element} element */
  function isShown(element) {
    const box = element.getBoundingClientRect();
    return box.width > 0 && box.height > 0 && element.checkVisibility({ visibilityProperty: true });
  }

  /** @param {Element} element */
  function fieldOf(element) {
    const hints = ["type", "autocomplete", "name", "id"].map((name) => tidy(element.getAttribute(name))).join(" ");
    if (element instanceof HTMLSelectElement) return { value: tidy(element.selectedOptions[0]?.label), hints };
    if (element instanceof HTMLTextAreaElement) return { value: element.value.toWellFormed(), hints, multiline: true };
    if (element instanceof HTMLInputElement && !NOT_TEXT.test(element.type)) {
      const dots = getComputedStyle(element).getPropertyValue("-webkit-text-security");
      if (element.type === "password" || (dots && dots !== "none")) concealed.add(element);
      return { value: element.value.toWellFormed(), hints, concealed: concealed.has(element) };
    }
    if (!(element instanceof HTMLElement && element.isContentEditable)) return null;
    return { value: element.innerText.replace(/\n$/, "").toWellFormed(), hints, multiline: true };
  }

  /** @param {Element} element @param {string} role @param {string} name @param {string} group @returns {Described} */
  function describe(element, role, name, group) {
    if (!handles.has(element)) handles.set(element, String(++made));
    const node = { handle: handles.get(element) ?? "", role, name, group, row: [] };
    if (role === "text") return node;
    const state = ["checked", "pressed", "expanded", "selected"].map((key) => element.getAttribute(`aria-${key}`)).find(Boolean);
    const isBox = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
    const form = element instanceof HTMLInputElement || element instanceof HTMLButtonElement ? element.form : null;
    const submit = form?.querySelector("button:not([type=button],[type=reset]),[type=submit]");
    const field = fieldOf(element);
    const asksPassword = [...(form?.querySelectorAll("input") ?? [])].some((input) => input.type === "password" || concealed.has(input));
    return {
      ...node,
      field,
      on: isBox ? element.checked : state && !field ? state === "true" : null,
      disabled: element.matches(":disabled,[aria-disabled=true]"),
      submits: field && submit ? computed(submit, "Name") : "",
      login: asksPassword && (field !== null || element === submit),
    };
  }

  /** @param {string | null} selector @returns {(element: Element) => boolean} */
  function fitting(selector) {
    if (!selector?.startsWith("xpath/")) return (element) => selector !== null && element.matches(selector);
    const found = document.evaluate(selector.slice(6), document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const all = new Set(Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)));
    return (element) => all.has(element);
  }

  /** Everything visible. `wanted` is included even if it is no control. @param {string | null} selector @param {Element} [wanted] */
  function view(selector, wanted) {
    const fits = fitting(selector);
    /** @type {Map<Element, string[]>} */ const texts = new Map();
    /** @type {Map<Element, Element>} */ const rows = new Map();
    [elements, described] = [new Map(), new Map()];

    /** Gives the heading that holds for what follows. @param {Element} element @param {string} group @param {Element | null} row @param {boolean} inControl @returns {string} */
    function walk(element, group, row, inControl) {
      if (described.size >= NODE_LIMIT) throw new Error(`the page has over ${NODE_LIMIT} controls and texts`);
      const label = labelOf(element);
      const isSlot = !element.checkVisibility() && getComputedStyle(element).display === "contents";
      if (!isSlot && !label && !element.checkVisibility()) return group;
      const root = shadowOf(element);
      const assigned = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [];
      const children = assigned.length ? assigned : [...(root ?? element).childNodes];
      if (!root && element.localName.includes("-") || (!root && !children.length && element.matches("div,span") && isShown(element))) {
        if (!probed.has(element)) hosts.push(element);
        probed.add(element);
      }
      if (element.matches(ROWS)) row = element;
      let role = element.matches(CONTROLS) ? computed(element, "Role") : "";
      const isField = element.matches("input,select,textarea") || isEditor(element);
      if (!ROLES.test(role)) role = isField ? "textbox" : element.matches("summary") ? "button" : "";
      const own = isField ? "" : tidy(children.map((child) => (child instanceof Text ? child.data : "")).join(""));
      if (own && isShown(element)) {
        for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
          const list = texts.get(at) ?? [];
          if (list.length < 24) texts.set(at, [...list, own]);
        }
      }
      const isPointed = !children.length && !inControl && getComputedStyle(element).cursor === "pointer";
      if (!role) role = own && !inControl ? "text" : element === wanted || isPointed || fits(element) ? "generic" : "";
      if (role && (isShown(element) || (label && isShown(label)))) {
        const node = describe(element, role, role === "text" ? own : computed(element, "Name"), group);
        if (fits(element)) node.selector = selector;
        described.set(element, node);
        elements.set(node.handle, element);
        if (row) rows.set(element, row);
      }
      if (element.matches(HEADINGS) && element instanceof HTMLElement) group = tidy(element.innerText) || group;
      let inner = (element.matches(GROUPS) && computed(element, "Name")) || group;
      for (const child of isField ? [] : children) {
        if (child instanceof Element) inner = walk(child, inner, row, inControl || (ROLES.test(role) && role !== "listbox"));
      }
      return element.matches("header,hgroup") ? inner : group;
    }

    if (document.body) walk(document.body, "", null, false);
    for (const [element, row] of rows) Object.assign(described.get(element) ?? {}, { row: texts.get(row) ?? [] });
    // Twins outside any list are told apart by the largest box that holds only one of them.
    const loose = [...described].filter(([element, node]) => node.role !== "text" && !rows.has(element));
    for (const twins of Map.groupBy(loose, ([, node]) => `${node.role}\n${node.name}\n${node.group}`).values()) {
      for (const [element, node] of twins.length > 1 && twins.length < 300 ? twins : []) {
        let box = element;
        for (let up = parentOf(box); up && !twins.some(([other]) => other !== element && up?.contains(other)); up = parentOf(up)) box = up;
        node.row = texts.get(box) ?? [];
      }
    }
    return { url: location.href, title: tidy(document.title), nodes: [...described.values()], hosts: hosts.length > 0 };
  }

  const send = (/** @type {object} */ report) => Reflect.get(globalThis, "wbSend")(JSON.stringify(report));
  const act = (/** @type {object} */ action, /** @type {Described | undefined} */ node = undefined) => send({ kind: "act", action, node });
  const gap = (/** @type {string} */ reason) => act({ kind: "gap", reason });

  /** Sends the view as it is before the page reacts, and gives the control that the event is for. @param {Element} element */
  function moment(element) {
    watch();
    try {
      send({ kind: "view", view: view(null, element) });
    } catch {
      gap("the page is too large to describe");
      return undefined;
    }
    for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
      const node = described.get((at instanceof HTMLLabelElement && at.control) || at);
      if (node && node.role !== "text" && node.role !== "generic") return node;
    }
    return described.get(element);
  }

  /** Follows the page for a while after the user acts, and costs nothing otherwise. */
  function watch() {
    watchUntil = performance.now() + 15000;
    changed();
  }

  function changed() {
    if (timer || performance.now() > watchUntil) return;
    timer = setTimeout(() => {
      timer = 0;
      send({ kind: "view", view: view(null) });
    }, 300);
  }

  /** @type {Record<string, (event: Event, element: Element) => void>} */
  const listeners = {
    pointerdown(event, element) {
      if (element.closest("select")) return;
      typingIn = null;
      const node = moment(element);
      if (element.matches("canvas,[type=file]")) gap("a click on a canvas or a file chooser");
      else if (node) act({ kind: event instanceof MouseEvent && event.button === 2 ? "right-click" : "click" }, node);
    },
    dblclick: () => send({ kind: "doubled" }),
    dragstart: () => gap("a drag"),
    wheel() {
      if (performance.now() - lastScroll > 1000) act({ kind: "scroll" });
      lastScroll = performance.now();
    },
    keydown(event, element) {
      if (!(event instanceof KeyboardEvent) || event.isComposing || event.getModifierState("AltGraph")) return;
      const { key, ctrlKey, altKey, shiftKey, metaKey } = event;
      const field = fieldOf(element);
      const isShortcut = (ctrlKey || metaKey) && !altKey && /^[a-z]$/i.test(key) && !(field && /[acvxyz]/i.test(key));
      const isNamed = /^(Enter|Escape|Tab|F\d+)$/.test(key) || (field ? !field.multiline && /^Arrow(Up|Down)$/.test(key) : /^(Arrow|Delete)/.test(key));
      const presses = !field && (key === "Enter" ? element.matches("a[href],button,summary,[type=submit],[role=button]") : key === " " && element.matches("button,input,summary,[role]"));
      if (element instanceof HTMLSelectElement || !(isShortcut || isNamed || presses)) return;
      typingIn = null;
      const node = moment(element);
      const held = [ctrlKey && "Control+", altKey && "Alt+", shiftKey && "Shift+", metaKey && "Meta+"].filter(Boolean).join("");
      act(presses ? { kind: "click" } : { kind: "key", key: held + (isShortcut ? key.toLowerCase() : key) }, element === document.body ? undefined : node);
    },
    beforeinput(event, element) {
      // Enter in a box of one line announces a line break that never comes.
      const isEnter = element instanceof HTMLInputElement && event instanceof InputEvent && event.inputType === "insertLineBreak";
      if (isEnter || typingIn === element) return;
      [typingIn, valueBefore] = [element, fieldOf(element)?.value ?? ""];
      moment(element);
    },
    input(event, element) {
      const field = fieldOf(element);
      if (!field) return element instanceof HTMLInputElement ? undefined : gap("typing into a field that could not be read");
      const node = typingIn === element ? described.get(element) : moment(element);
      if (!node) return gap("typing into a field that is not visible");
      if (element instanceof HTMLSelectElement) return send({ kind: "chose", node });
      const newline = event instanceof InputEvent && /^insert(LineBreak|Paragraph)$/.test(event.inputType);
      send({ kind: "typed", node: { ...node, field }, before: typingIn === element ? valueBefore : "", newline });
      watch();
    },
  };

  /** @param {Window | ShadowRoot} root */
  function listen(root) {
    new MutationObserver((changes) => {
      for (const change of changes) if (change.attributeName === "type" && change.oldValue === "password") concealed.add(change.target);
      changed();
    }).observe(root instanceof ShadowRoot ? root : document, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
    for (const [type, listener] of Object.entries(listeners)) {
      root.addEventListener(type, (event) => {
        const [element] = event.composedPath();
        // An event from inside a closed root is left to that root's own listener.
        if (event.isTrusted && element instanceof Element && !closedRoots.has(element)) listener(event, element);
      }, { capture: true, passive: true });
    }
  }

  /** @param {string} handle */
  function get(handle) {
    const element = elements.get(handle);
    if (!element?.isConnected) throw new Error("it has left the page");
    return element;
  }

  /** @param {Element} element @param {number} x @param {number} y @returns {Point} */
  function reach(element, x, y) {
    let top = document.elementFromPoint(x, y);
    for (let inner; top && (inner = shadowOf(top)?.elementFromPoint(x, y)) && inner !== top; ) top = inner;
    for (let at = top; at; at = parentOf(at)) if (at === element || at === labelOf(element)) return { x, y };
    return { cover: top ? `a ${top.localName} ${tidy(top instanceof HTMLElement ? top.innerText : "").slice(0, 80)}` : "the window's edge" };
  }

  /** The page may move between aiming and pressing. A press that lands on anything else never reaches it. @param {Event} event */
  function holdBackStray(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (expected && event.type === "pointerdown") {
      strayed = "cover" in reach(expected, event.clientX, event.clientY);
      expected = null;
    }
    if (!strayed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  return {
    view,
    takeHosts: () => hosts.splice(0, 500),
    /** @param {boolean} listening */
    start(listening) {
      recording = listening;
      for (const type of recording ? [] : PRESSES) addEventListener(type, holdBackStray, { capture: true });
      if (!recording) return;
      listen(window);
      for (const type of ["DOMContentLoaded", "load", "hashchange", "popstate"]) addEventListener(type, watch);
      watch();
    },
    /** @param {ShadowRoot} root */
    adopt(root) {
      closedRoots.set(root.host, root);
      if (!recording) return;
      listen(root);
      watch();
    },
    /** @param {string} handle @returns {Point | undefined} */
    aim(handle) {
      const element = get(handle);
      let first;
      for (const shape of [element, labelOf(element)]) {
        shape?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
        for (const box of shape?.getClientRects() ?? []) {
          const point = reach(element, box.x + box.width / 2, box.y + box.height / 2);
          if (!point.cover) return point;
          first ??= point;
        }
      }
      return first;
    },
    /** A point in a frame, as its parent sees it. @param {Element} owner @param {{x: number, y: number}} point */
    through(owner, point) {
      const [box, style] = [owner.getBoundingClientRect(), getComputedStyle(owner)];
      return reach(owner, box.x + owner.clientLeft + parseFloat(style.paddingLeft) + point.x, box.y + owner.clientTop + parseFloat(style.paddingTop) + point.y);
    },
    /** @param {string} handle */
    expectPress(handle) {
      [expected, strayed] = [get(handle), false];
    },
    strayed: () => strayed,
    hovered: (/** @type {string} */ handle) => get(handle).matches(":hover"),
    /** @param {string} handle @param {"all" | "end" | "keep"} selection */
    focus(handle, selection) {
      const element = get(handle);
      if (element instanceof HTMLElement) element.focus();
      if (selection !== "keep" && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) {
        if (selection === "all") element.select();
        else element.setSelectionRange(element.value.length, element.value.length);
      } else if (selection !== "keep") {
        getSelection()?.selectAllChildren(element);
        if (selection === "end") getSelection()?.collapseToEnd();
      }
      return Reflect.get(element.getRootNode(), "activeElement") === element;
    },
    /** @param {string} handle */
    options(handle) {
      const element = get(handle);
      return element instanceof HTMLSelectElement ? [...element.options].filter((option) => !option.disabled).map((option) => tidy(option.label)) : [];
    },
    /** Sets what can't be typed into, and says whether this is such a field. @param {string} handle @param {string} value */
    set(handle, value) {
      const element = get(handle);
      if (element instanceof HTMLSelectElement) {
        const option = [...element.options].find((option) => tidy(option.label) === value) ?? [...element.options].find((option) => option.value === value);
        if (!option) return true;
        option.selected = true;
      } else if (element instanceof HTMLInputElement && /^(date|time|month|week|range|color)/.test(element.type)) element.value = value;
      else return false;
      for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
      return true;
    },
    scroll() {
      const boxes = [...document.querySelectorAll("*")].filter((box) => box.scrollHeight > box.clientHeight + 1);
      return boxes.some((box) => {
        const top = box.scrollTop;
        box.scrollBy({ top: box.clientHeight * 0.9, behavior: "instant" });
        return box.scrollTop !== top;
      });
    },
  };
})() });
