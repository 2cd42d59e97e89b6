// `<kernel-scope>`. Its own content stays in the layout, unseen, and the live example lies over it, so the element
// takes the same room before and after this script.

import { h } from "../dom.ts";
import colors from "../styles/colors.css?inline";
import { Example } from "./example.ts";
import { fromLink, fromMarkup } from "./setup.ts";
import styles from "./styles.css?inline";

const TAG = "kernel-scope";
/** Source, tabs and output fit under each other in this height. */
const ROOMY_PIXELS = 200;

const sheet = new CSSStyleSheet();
sheet.replaceSync(colors + styles);

/** The playground lies beside this script, unless a bundler has moved it. */
const SITE = import.meta.url.match(/^(.*\/)embed\.js(?:\?|$)/)?.[1];

let isDefined = false;

export class KernelScope extends HTMLElement {
  #hasStarted = false;

  connectedCallback(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => this.#start(true));
    else if (isDefined) queueMicrotask(() => this.#start(false));
    else this.#start(true);
  }

  /** `wasInPage` if the reader may have seen the plain block already. */
  async #start(wasInPage: boolean): Promise<void> {
    const link = this.getAttribute("link");
    const setup = link === null ? fromMarkup(this) : await fromLink(link || location.href);
    const example = new Example(setup, this.getAttribute("playground") ?? SITE);
    const space = h("div", { className: "space", inert: true }, h("slot"));
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(space, example.frame);
    followTheme(example.frame);

    const grow = () => {
      space.style.setProperty("--lines", String(setup.source.split("\n").length));
      space.classList.add("roomy");
      example.frame.classList.remove("compact");
    };
    const isRendered = setup.tabs.some((tab) => tab.output);
    const { bottom, height } = this.getBoundingClientRect();
    const wouldMoveText = wasInPage && performance.getEntriesByType("paint").length > 0 && bottom < innerHeight;
    if (!isRendered && !wouldMoveText) grow();
    else if (!isRendered && height < ROOMY_PIXELS) example.compact(grow);

    // The host's shortcuts, such as arrow keys that turn pages, must not take what the reader types.
    for (const type of ["keydown", "keyup", "keypress"]) this.addEventListener(type, (key) => key.stopPropagation());
    const watcher = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        watcher.disconnect();
        example.refresh();
      },
      { rootMargin: "200px" },
    );
    watcher.observe(this);
  }
}

/** Light text means a dark page, however the host switches. The styles give the probe a transition to say when. */
function followTheme(frame: HTMLElement): void {
  const probe = h("i", "probe");
  const follow = () => {
    const lightness = getComputedStyle(probe).backgroundColor.match(/[\d.]+/)?.[0];
    frame.classList.toggle("dark", Number(lightness) > 0.6);
  };
  frame.append(probe);
  probe.addEventListener("transitionend", follow);
  // An element that was hidden has no transitions.
  new ResizeObserver(follow).observe(probe);
}

if (!customElements.get(TAG)) customElements.define(TAG, KernelScope);
isDefined = true;

declare global {
  interface HTMLElementTagNameMap {
    [TAG]: KernelScope;
  }
}
