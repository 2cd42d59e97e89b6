// Messages below the toolbar. Each stays until it is dismissed, acted on, or its workspace is left.

import { button, h, iconButton } from "../dom.ts";
import { store } from "../state/store.ts";

const BRIEF_MS = 2500;

export const notices = h("div", { className: "notices", role: "status" });

interface NoticeOptions {
  tone?: "plain" | "bad";
  actions?: Record<string, () => void>;
  /** A notice replaces an earlier one on the same topic. */
  topic?: string;
}

export function notify(text: string, { tone = "plain", actions = {}, topic = text }: NoticeOptions = {}): void {
  const act = (action: () => void) => () => {
    notice.remove();
    action();
  };
  const buttons = Object.entries(actions).map(([label, action]) => button(label, act(action), "outlined"));
  const dismiss = iconButton("close", "Dismiss", () => notice.remove());
  const notice = h("div", `notice ${tone}`, h("p", {}, text), ...buttons, dismiss);
  withdraw(topic);
  notice.dataset.topic = topic;
  notices.append(notice);
}

export function withdraw(topic: string): void {
  for (const notice of notices.querySelectorAll<HTMLElement>(".notice")) {
    if (notice.dataset.topic === topic) notice.remove();
  }
}

/** Confirms something small, and goes away. */
export function toast(text: string): void {
  const element = h("div", "toast", text);
  notices.append(element);
  setTimeout(() => element.remove(), BRIEF_MS);
}

store.leaving.listen(() => notices.replaceChildren());
