// Keeps the keyboard's place when the button that has the focus goes away, moves or is disabled by its own action.

const FOCUSABLE = ":is(button, select, input, a[href], [tabindex]):not(:disabled, [tabindex='-1'], .divider)";

const canFocus = (element: Element) => element.matches(FOCUSABLE) && element.checkVisibility();

function hasLostFocus(): boolean {
  const { activeElement } = document;
  if (!activeElement || activeElement === document.body) return true;
  return !activeElement.checkVisibility() || activeElement.matches(":disabled");
}

/** Focuses the button again, or else the first control in the nearest part around it that is still there. */
function restoreFocus(path: EventTarget[]): void {
  for (const part of path) {
    if (!(part instanceof HTMLElement) || !part.isConnected) continue;
    const control = [part, ...part.querySelectorAll<HTMLElement>(FOCUSABLE)].find(canFocus);
    control?.focus({ preventScroll: true });
    if (control) return;
  }
}

export function keepFocus(): void {
  let path: EventTarget[] = [];
  const notePath = (event: Event) => {
    const { activeElement } = document;
    const isPressed = activeElement instanceof HTMLButtonElement && event.composedPath().includes(activeElement);
    path = isPressed ? event.composedPath() : [];
  };
  // The first of these runs before the button's own handler, and the second after it.
  addEventListener("click", notePath, { capture: true });
  addEventListener("click", () => path.length > 0 && hasLostFocus() && restoreFocus(path));
}
