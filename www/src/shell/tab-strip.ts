// A row of tabs that scrolls sideways, with an arrow at each end that has more beyond it.

import { type Child, fill, h, icon, scrollWithin } from "../dom.ts";

/** How much of the row's width an arrow scrolls by. */
const PAGE = 0.7;

/** Fills `dom` with the row and its arrows. */
export function tabStrip(dom: HTMLElement) {
  const row = h("div", "tabs");
  // The keyboard needs no arrows, since a tab that gets the focus scrolls into view.
  const arrow = (name: "earlier" | "later", direction: number) => {
    const onclick = () => row.scrollBy({ left: direction * PAGE * row.clientWidth });
    const ariaLabel = `Show ${name} tabs`;
    return h(
      "button",
      { type: "button", className: "icon", hidden: true, tabIndex: -1, ariaLabel, onclick },
      icon(name),
    );
  };
  const earlier = arrow("earlier", -1);
  const later = arrow("later", 1);

  function drawArrows(): void {
    const overflows = row.scrollWidth > dom.clientWidth + 1;
    earlier.hidden = later.hidden = !overflows;
    earlier.disabled = row.scrollLeft < 1;
    later.disabled = row.scrollLeft + row.clientWidth > row.scrollWidth - 1;
  }

  function showCurrent(): void {
    // Measuring waits for the next frame, so that a burst of changes costs one layout.
    requestAnimationFrame(() => {
      drawArrows();
      scrollWithin(row, row.querySelector("[aria-current=true]"));
    });
  }

  function fillRow(...tabs: Child[]): void {
    fill(row, ...tabs);
    showCurrent();
  }

  row.onscroll = drawArrows;
  new ResizeObserver(showCurrent).observe(dom);
  dom.classList.add("tab-strip");
  dom.append(earlier, row, later);
  return { dom, fill: fillRow, showCurrent };
}
