// `<kernel-scope>`. Its own content stays in the layout, unseen, and the live example lies over it, so the element
// takes the same room before and after this script.

import { button, h } from "../dom.ts";
import colors from "../styles/colors.css?inline";
import { Example } from "./example.ts";
import { LinkView } from "./link-view.ts";
import { codeIn, fromMarkup } from "./setup.ts";
import { roomyHeight } from "./size.ts";
import styles from "./styles.css?inline";
import { followTheme } from "./theme.ts";

const TAG = "kernel-scope";
/** Source, tabs and output fit under each other in this height. */
const STACKED_PIXELS = 200;
/** A link's source is not known until the compiler has loaded, and the element must not change its size then. */
const USUAL_LINES = 10;

/** The playground lies beside this script, unless a bundler has moved it. */
const SITE = import.meta.url?.match(/^(.*\/)embed\.js(?:\?|$)/)?.[1];

/** A server that renders pages imports this too, and has no elements. */
const isInBrowser = typeof customElements !== "undefined";
const BaseElement = isInBrowser ? HTMLElement : (Object as unknown as typeof HTMLElement);

let sheet: CSSStyleSheet | undefined;
let isDefined = false;

export class KernelScope extends BaseElement {
  #hasStarted = false;
  #view?: Example | LinkView;

  connectedCallback(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => this.#start(true));
    else if (isDefined) queueMicrotask(() => this.#start(false));
    else this.#start(true);
  }

  /** `wasInPage` if the reader may have seen the plain block already. */
  #start(wasInPage: boolean): void {
    const view = this.#firstView();
    const space = h("div", { className: "space", inert: true }, h("slot"));
    const frame = h("div", "frame", view.element);
    const root = this.attachShadow({ mode: "open" });
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(colors + styles);
    }
    root.adoptedStyleSheets = [sheet];
    root.append(space, frame);
    this.#view = view;
    followTheme(frame, this);
    if (!this.querySelector("details[data-output]")) this.#makeRoom(space, frame, wasInPage);

    // The host's shortcuts, such as arrow keys that turn pages, must not take what the reader types.
    for (const type of ["keydown", "keyup", "keypress"]) this.addEventListener(type, (key) => key.stopPropagation());
    this.#refreshWhenNeeded();
  }

  #firstView(): Example | LinkView {
    const link = this.getAttribute("link");
    const site = this.getAttribute("playground") ?? SITE;
    if (link === null) return new Example(fromMarkup(this), site);
    return new LinkView(link || location.href, this.querySelector("pre, code") ? codeIn(this) : "", (setup) => {
      const example = new Example({ ...setup, isReadOnly: this.hasAttribute("readonly") }, site);
      this.#view?.element.replaceWith(example.element);
      this.#view = example;
      example.refresh();
    });
  }

  /** Grows to fit the output. Where that would move text that the reader sees, it waits until the reader asks. */
  #makeRoom(space: HTMLElement, frame: HTMLElement, wasInPage: boolean): void {
    const hasCode = !this.hasAttribute("link") || this.querySelector("pre, code") !== null;
    const wanted = roomyHeight(hasCode ? codeIn(this).split("\n").length : USUAL_LINES);
    const expand = button("Expand", () => frame.querySelector("textarea")?.focus(), "expand");
    const grow = () => {
      space.style.minHeight = `${wanted}px`;
      frame.classList.remove("compact");
      expand.remove();
    };
    const { bottom, height } = this.getBoundingClientRect();
    const wouldMoveText = wasInPage && performance.getEntriesByType("paint").length > 0 && bottom < innerHeight;
    // With no code there is no height to fit into.
    if (!wouldMoveText || !hasCode || height >= wanted) {
      grow();
      return;
    }
    frame.classList.toggle("compact", height < STACKED_PIXELS);
    frame.append(expand);
    expand.addEventListener("click", grow);
    frame.addEventListener("input", grow);
    frame.addEventListener("click", ({ target }) => target instanceof HTMLTextAreaElement && grow());
  }

  /** An example starts when the reader comes near it, or prints the page. */
  #refreshWhenNeeded(): void {
    const waiting = new AbortController();
    const start = () => {
      waiting.abort();
      watcher.disconnect();
      this.#view?.refresh();
    };
    const onChange = (entries: IntersectionObserverEntry[]) => entries.some((entry) => entry.isIntersecting) && start();
    const watcher = new IntersectionObserver(onChange, { rootMargin: "200px" });
    watcher.observe(this);
    addEventListener("beforeprint", start, { signal: waiting.signal });
  }
}

if (isInBrowser && !customElements.get(TAG)) customElements.define(TAG, KernelScope);
isDefined = true;

declare global {
  interface HTMLElementTagNameMap {
    [TAG]: KernelScope;
  }
}
