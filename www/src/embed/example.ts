// A live example: its source, a tab for each output, and the way to the playground. The source is a clear text area
// over a listing, so there is no editor to download and no keystroke to lose.

import type { Code, Workspace } from "../compiler/index.ts";
import { button, h, sentence } from "../dom.ts";
import { syntaxOf } from "../editor/grammar.ts";
import { superseder } from "../state/reactive.ts";
import { requestFor } from "../state/workspace.ts";
import { Listing } from "./listing.ts";
import { loadCompiler, type Output, type Setup, type Tab } from "./setup.ts";

export class Example {
  readonly frame: HTMLElement;
  readonly #setup: Setup;
  readonly #input = h("textarea", { ariaLabel: "Source", spellcheck: false, autocapitalize: "off", wrap: "off" });
  readonly #source = new Listing();
  readonly #listing = new Listing();
  readonly #messages = h("pre", { className: "messages", role: "status" });
  readonly #panel = h("div", { className: "output", role: "region", ariaLabel: "Output", tabIndex: 0 });
  readonly #reset = button("Reset", () => this.#restore());
  readonly #buttons: HTMLButtonElement[];
  readonly #supersede = superseder();
  #chosen = 0;
  /** The tab whose output is in the listing, and its lines' origins. */
  #shown: { tab?: Tab; origins: number[] } = { origins: [] };
  #opened?: Workspace;

  constructor(setup: Setup, site?: string) {
    this.#setup = setup;
    this.#buttons = setup.tabs.map((tab, index) => button(tab.label, () => this.#choose(index)));
    const tabs = h("div", { className: "tabs", role: "group", ariaLabel: "Outputs" }, ...this.#buttons);
    const source = h("div", "source", h("div", "stack", this.#source.element, this.#input));
    const bar = h("div", "bar", tabs, this.#reset, site !== undefined && this.#playgroundLink(site));
    this.frame = h("div", "frame", source, bar, this.#panel);
    this.#panel.append(this.#messages, this.#listing.element);
    this.#source.element.ariaHidden = "true";
    Object.assign(this.#input, { value: setup.source, readOnly: setup.isReadOnly });
    this.#input.oninput = () => this.#edited();
    this.#input.onkeydown = (event) => keepIndentation(this.#input, event);
    source.onpointermove = ({ clientY }) => this.#point(this.#source.lineAt(clientY));
    this.#panel.onpointermove = ({ clientY }) => this.#point(this.#shown.origins[this.#listing.lineAt(clientY) - 1]);
    source.onpointerleave = this.#panel.onpointerleave = () => this.#point();
    this.#showSource();
    this.#showChoice();
  }

  /** Sets source and output side by side, until the reader asks for more room. */
  compact(grow: () => void): void {
    const expand = () => {
      grow();
      this.#input.focus();
    };
    this.frame.classList.add("compact");
    this.frame.append(button("Expand", expand, "expand"));
    for (const type of ["click", "input"]) this.#input.addEventListener(type, grow, { once: true });
  }

  /** Brings the chosen tab up to date, with the compiler only if its output was not rendered beforehand. */
  async refresh(): Promise<void> {
    const [signal, tab] = [this.#supersede(), this.#setup.tabs[this.#chosen]];
    if (!tab) return;
    this.#panel.ariaBusy = "true";
    try {
      const known = this.#isEdited ? undefined : tab.output;
      const { code, messages } = known ? split(known) : await this.#compute(tab, signal);
      if (!signal.aborted) this.#show(tab, code, messages);
    } catch (failure) {
      if (!signal.aborted) this.#show(tab, undefined, sentence((failure as Error).message));
    }
  }

  get #isEdited(): boolean {
    return this.#input.value !== this.#setup.source;
  }

  async #workspace(): Promise<Workspace> {
    this.#opened ??= await this.#setup.workspace();
    const { files, editors } = this.#opened;
    const text = this.#input.value;
    return { ...this.#opened, files: files.map((file, index) => (index === editors[0] ? { ...file, text } : file)) };
  }

  async #compute(tab: Tab, signal: AbortSignal): Promise<{ code?: Code; messages: string }> {
    const [compiler, workspace] = await Promise.all([loadCompiler(), this.#workspace()]);
    const pane = workspace.panes[tab.pane ?? -1];
    if (!pane) return split({ text: await compiler.call("exampleResults", [workspace], { signal }), origins: [] });
    const { code, diagnostics, refusal } = await compiler.call("compile", [requestFor(workspace, pane)], { signal });
    return { code, messages: [...diagnostics, refusal].map((message) => message?.rendered ?? "").join("") };
  }

  /** While the source has an error, the tab's last good code stays, dimmed. */
  #show(tab: Tab, code: Code | undefined, messages: string): void {
    const isAnotherTab = tab !== this.#shown.tab;
    if (code || isAnotherTab) {
      const text = code?.text.trimEnd() ?? "";
      this.#listing.show(text, tab.target ? syntaxOf(tab.target, text) : "openCl");
    }
    this.#shown = { tab, origins: code?.origins ?? [] };
    this.#listing.element.classList.toggle("stale", !code);
    this.#messages.textContent = messages.trimEnd();
    this.#panel.ariaBusy = "false";
    this.#markLines();
    if (isAnotherTab || !code) this.#panel.scrollTo(0, 0);
    const marked = isAnotherTab && this.#listing.element.querySelector<HTMLElement>(".marked");
    if (marked && marked.offsetTop > this.#panel.clientHeight / 2) this.#panel.scrollTop = marked.offsetTop - 40;
  }

  #choose(index: number): void {
    this.#chosen = index;
    this.#showChoice();
    this.refresh();
  }

  #showChoice(): void {
    for (const [index, tab] of this.#buttons.entries()) tab.ariaPressed = String(index === this.#chosen);
  }

  #restore(): void {
    // Unlike setting the value, this can be undone.
    this.#input.select();
    this.#input.focus();
    document.execCommand("insertText", false, this.#setup.source);
  }

  #edited(): void {
    this.#showSource();
    this.#input.scrollTo(0, 0);
    this.refresh();
  }

  #showSource(): void {
    const text = this.#input.value;
    this.#source.show(text, /^\s*(?:define|declare) .*@/m.test(text) ? "llvmIr" : "openCl");
    this.#reset.hidden = !this.#isEdited;
    this.#markLines();
  }

  /** The writer's marks name lines by number, so they hold only while the count of lines does. */
  #markLines(): void {
    const { source, marked } = this.#setup;
    const ranges = this.#input.value.split("\n").length === source.split("\n").length ? marked : [];
    this.#markBoth("marked", (line) => ranges.some(([first, last]) => line >= first && line <= last));
  }

  #point(pointed = 0): void {
    this.#markBoth("pointed", (line) => line === pointed && line > 0);
  }

  #markBoth(className: string, isMarked: (sourceLine: number) => boolean): void {
    this.#source.mark(className, isMarked);
    this.#listing.mark(className, (line) => isMarked(this.#shown.origins[line - 1] ?? 0));
  }

  /** Its address takes the compiler to make, so that waits until the reader reaches for it. */
  #playgroundLink(site: string): HTMLElement {
    const link = h("a", { href: site, target: "_blank", rel: "noopener" }, "Playground");
    const address = link.href.replace(/#.*/, "");
    let linkedText: string | undefined;
    const update = async () => {
      const text = this.#input.value;
      link.href = await (await loadCompiler()).call("makeLink", [address, await this.#workspace()]);
      linkedText = text;
    };
    const report = (failure: Error) => {
      this.#messages.textContent = sentence(failure.message);
    };
    link.onpointerenter = link.onfocus = () => update().catch(report);
    link.onclick = (event) => {
      if (linkedText === this.#input.value) return;
      event.preventDefault();
      update().then(() => open(link.href, "_blank", "noopener"), report);
    };
    return link;
  }
}

const split = (output: Output) => (output.isError ? { messages: output.text } : { code: output, messages: "" });

function keepIndentation(input: HTMLTextAreaElement, event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = input.value.slice(0, input.selectionStart).split("\n").at(-1);
  if (document.execCommand("insertText", false, `\n${line?.match(/^[ \t]*/)?.[0] ?? ""}`)) event.preventDefault();
}
