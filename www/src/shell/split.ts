// Two areas with a divider that can be dragged, or moved by the arrow keys. Its place is kept in the workspace.

import { h } from "../dom.ts";
import { store } from "../state/store.ts";

const [LEAST, MOST, KEY_STEP] = [80, 920, 25];
const KEY_DIRECTIONS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export interface SplitOptions {
  name: string;
  direction: "row" | "column";
  /** The first area's share, in thousandths. */
  usual: number;
  until?: AbortSignal;
}

export function split({ name, direction, usual, until }: SplitOptions, first: HTMLElement, second: HTMLElement) {
  const divider = h("div", {
    className: "divider",
    role: "separator",
    tabIndex: 0,
    ariaLabel: `Resize ${name}`,
    ariaOrientation: direction === "row" ? "vertical" : "horizontal",
    ariaValueMin: "0",
    ariaValueMax: "100",
  });
  const container = h("div", `split ${direction}`, first, divider, second);
  const clamped = (value: number) => Math.round(Math.min(MOST, Math.max(LEAST, value)));
  const share = () => clamped(new Map(store.workspace.dividers).get(name) ?? usual);
  const move = (to: number) =>
    store.update((workspace) => {
      workspace.dividers = [...new Map(workspace.dividers).set(name, clamped(to))];
    });

  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = container.getBoundingClientRect();
    move(1000 * (direction === "row" ? (clientX - left) / width : (clientY - top) / height));
  };
  divider.onkeydown = ({ key }) => {
    if (KEY_DIRECTIONS[key]) move(share() + KEY_DIRECTIONS[key] * KEY_STEP);
  };
  divider.ondblclick = () => move(usual);

  store.watch(() => {
    first.style.setProperty("--share", String(share()));
    second.style.setProperty("--share", String(1000 - share()));
    divider.ariaValueNow = String(Math.round(share() / 10));
  }, until);
  return container;
}
