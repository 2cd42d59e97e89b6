// Tells whether the page around an example is dark, however the host switches its theme.

import { h } from "../dom.ts";

/** In Oklab. Text outside this range is plainly dark or plainly light, and between them the background decides. */
const DARK_TEXT = 0.5;
const LIGHT_TEXT = 0.85;

/** The styles give the probe a transition of its colour, which says when the text's has changed. */
export function followTheme(frame: HTMLElement, host: HTMLElement): void {
  const probe = h("i", "probe");
  const lightnessOf = (color: string) => {
    probe.style.backgroundColor = `color-mix(in oklab, ${color}, ${color})`;
    return Number(getComputedStyle(probe).backgroundColor.match(/[\d.]+/)?.[0]);
  };
  const follow = () => {
    const text = lightnessOf("currentColor");
    const isDark = text > LIGHT_TEXT || (text > DARK_TEXT && text > lightnessOf(backgroundOf(host)));
    frame.classList.toggle("dark", isDark);
  };
  frame.append(probe);
  probe.addEventListener("transitionend", follow);
  // An element that was hidden has no transitions.
  new ResizeObserver(follow).observe(probe);
}

function backgroundOf(host: Element): string {
  for (let element: Element | null = host; element; element = element.parentElement) {
    const { backgroundColor } = getComputedStyle(element);
    const isSeeThrough = /^rgba\(|\//.test(backgroundColor);
    if (!isSeeThrough) return backgroundColor;
  }
  const schemes = getComputedStyle(document.documentElement).colorScheme;
  const prefersDark = !schemes.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches;
  return schemes.includes("dark") && prefersDark ? "black" : "white";
}
