// Builds elements. Children are nodes or plain text, never markup, so text from a link stays text.

export type Child = Node | string | false | undefined;

type Properties<Element> = Partial<Omit<Element, "style" | "children">>;

export const present = (children: Child[]) => children.filter((child) => child !== false && child !== undefined);

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...present(children));
  return element;
}

export function svg(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  add: "M8 3v10M3 8h10",
  more: "M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3v4M5.5 9v4",
  maximize: "M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5l-4 4M2.5 13.5l4-4",
  restore: "M13 7H9V3M3 9h4v4M9 7l4.5-4.5M7 9l-4.5 4.5",
  beside: "M2.5 3h11v10h-11zM8 3v10",
  earlier: "M10 3L5 8l5 5",
  later: "M6 3l5 5-5 5",
  rename: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  remove: "M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9",
};

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, label);
}

/** For a button whose action puts another in its place, which the second half of a double click must not press. */
export const onFirstClick = (action: () => void) => (event: MouseEvent) => {
  if (event.detail <= 1) action();
};

export function icon(name: keyof typeof ICONS): SVGElement {
  return svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

export function iconButton(name: keyof typeof ICONS, label: string, onclick: () => void): HTMLButtonElement {
  return h(
    "button",
    { type: "button", className: `icon ${name}`, ariaLabel: label, title: label, onclick: onFirstClick(onclick) },
    icon(name),
  );
}

/** Each choice is a value and its label. */
export type Choices<Value extends string = string> = readonly (readonly [Value, string])[];

export function select<Value extends string>(
  label: string,
  choices: Choices<Value>,
  onchoice: (value: Value) => void,
): HTMLSelectElement {
  const element = h("select", { ariaLabel: label, title: label, onchange: () => onchoice(element.value as Value) });
  setChoices(element, choices);
  return element;
}

export function setChoices(element: HTMLSelectElement, choices: Choices, chosen?: string): void {
  const shown = [...element.options].map((option) => [option.value, option.text]);
  if (JSON.stringify(shown) !== JSON.stringify(choices)) {
    fill(element, ...choices.map(([value, label]) => h("option", { value }, label)));
  }
  if (choices.some(([value]) => value === chosen)) element.value = chosen ?? "";
}

export function textInput(label: string, placeholder: string, ontext: (text: string) => void): HTMLInputElement {
  const oninput = () => ontext(element.value);
  const element = h("input", { ariaLabel: label, placeholder, spellcheck: false, autocapitalize: "off", oninput });
  return element;
}

/** Leaves the caret alone where the text is right already. */
export function setText(element: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  if (element.value !== text) element.value = text;
}

/** Scrolls one box just enough to show something in it. Unlike `scrollIntoView`, it never moves the page. */
export function scrollWithin(box: HTMLElement, item: Element | null): void {
  if (!item) return;
  const outer = box.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  box.scrollLeft += Math.min(inner.left - outer.left, Math.max(0, inner.right - outer.right));
  box.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}

const DIM_DELAY_MS = 300;

/** Gives a function that dims what is out of date. It waits a moment, so that typing causes no flicker. */
export function dimmer(element: HTMLElement): (isStale: boolean) => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return (isStale) => {
    if (isStale) {
      timer ??= setTimeout(() => element.classList.add("stale"), DIM_DELAY_MS);
    } else {
      clearTimeout(timer);
      timer = undefined;
      element.classList.remove("stale");
    }
  };
}

/** Opens a modal dialog, which removes itself when it closes. */
export function openDialog(title: string, className: string, ...children: Child[]): HTMLDialogElement {
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = h(
    "dialog",
    { className, ariaLabel: title, onclose: () => dialog.remove() },
    h("div", "dialog-body", h("div", "dialog-title", h("h2", {}, title), close), ...children),
  );
  dialog.onmousedown = (event) => {
    if (event.target === dialog) dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** The first use of a locale takes milliseconds, which the first screen's small numbers need not wait for. */
const grouped = (number: number) => (number < 1000 ? String(number) : number.toLocaleString("en"));

export const count = (number: number, noun: string, plural = `${noun}s`) =>
  `${grouped(number)} ${number === 1 ? noun : plural}`;

export const sentence = (text: string) => text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");
