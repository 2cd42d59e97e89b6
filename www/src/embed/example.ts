// A live example: its source, a tab for each output, and the way to the playground. The source is a clear text area
// over a listing, so there is no editor to download and no keystroke to lose.

import type { Workspace } from "../compiler/index.ts";
import { button, h, sentence } from "../dom.ts";
import { syntaxOf } from "../editor/grammar.ts";
import { requestFor } from "../state/workspace.ts";
import { compiler, runAlone } from "./compiler.ts";
import { Listing, sourceSyntax } from "./listing.ts";
import type { Output, Setup, Tab } from "./setup.ts";
import { Status } from "./status.ts";

/** An answer that comes sooner needs no notice, which would only flicker. */
const PATIENCE_MS = 300;

export class Example {
  readonly element = h("div", "view");
  readonly #setup: Setup;
  readonly #input = h("textarea", { ariaLabel: "Source", spellcheck: false, autocapitalize: "off", wrap: "off" });
  readonly #source = new Listing();
  readonly #listing = new Listing();
  readonly #status = new Status();
  readonly #panel = h("div", { className: "output", role: "region", ariaLabel: "Output", tabIndex: 0 });
  readonly #reset = button("Reset", () => this.#restore());
  readonly #tabButtons: HTMLButtonElement[];
  readonly #fileButtons: HTMLButtonElement[];
  /** Each file's text, with the reader's edits. */
  readonly #texts: string[];
  #file: number;
  #chosen = 0;
  /** The tab whose output is in the listing, and its lines' origins. */
  #shown: { tab?: Tab; origins: number[] } = { origins: [] };
  #opened?: Workspace;
  #work = new AbortController();

  constructor(setup: Setup, site?: string) {
    this.#setup = setup;
    this.#texts = setup.files.map((file) => file.text);
    this.#file = setup.firstFile;
    this.#tabButtons = setup.tabs.map((tab, index) => button(tab.label, () => this.#chooseTab(index)));
    this.#fileButtons = setup.files.map((file, index) => button(file.name, () => this.#chooseFile(index)));
    const group = (ariaLabel: string, buttons: HTMLElement[]) =>
      h("div", { className: "tabs", role: "group", ariaLabel }, ...buttons);
    const source = h("div", "source", h("div", "stack", this.#source.element, this.#input));
    const link = site !== undefined && this.#playgroundLink(site);
    if (setup.note) this.element.append(h("p", { className: "note", tabIndex: 0 }, setup.note));
    if (setup.files.length > 1) this.element.append(h("div", "bar files", group("Files", this.#fileButtons)));
    this.element.append(source, h("div", "bar", group("Outputs", this.#tabButtons), this.#reset, link), this.#panel);
    this.#panel.append(this.#status.element, this.#listing.element);
    this.#source.element.ariaHidden = "true";
    this.#input.readOnly = setup.isReadOnly;
    this.#input.oninput = () => this.#edited();
    this.#input.onkeydown = (event) => keepIndentation(this.#input, event);
    this.#followPointer(source, (y) => this.#source.lineAt(y));
    this.#followPointer(this.#panel, (y) => this.#originOf(this.#listing.lineAt(y)));
    this.#chooseFile(setup.firstFile);
    press(this.#tabButtons, 0);
  }

  /** Brings the chosen tab up to date, with the compiler only if its output was not rendered beforehand. */
  async refresh(): Promise<void> {
    const tab = this.#setup.tabs[this.#chosen];
    if (!tab) return;
    this.#work.abort();
    const work = new AbortController();
    this.#work = work;
    const known = this.#isEdited ? undefined : tab.output;
    if (known) return this.#show(tab, known);

    this.#panel.ariaBusy = "true";
    const notice = setTimeout(() => work.signal.aborted || this.#showWaiting(tab, work), PATIENCE_MS);
    try {
      const output = await this.#compute(tab, work.signal);
      if (!work.signal.aborted) this.#show(tab, output);
    } catch (failure) {
      if (work !== this.#work) return;
      this.#show(tab, { origins: [], messages: "" });
      this.#status.showFailure(failure, () => this.refresh());
    } finally {
      clearTimeout(notice);
    }
  }

  get #isEdited(): boolean {
    return this.#texts.some((text, index) => text !== this.#setup.files[index]?.text);
  }

  async #workspace(): Promise<Workspace> {
    this.#opened ??= await this.#setup.workspace();
    if (!this.#isEdited) return this.#opened;
    const files = this.#opened.files.map((file, index) => ({ ...file, text: this.#texts[index] ?? file.text }));
    // A digest is of what the sender saw, which the edited source is not meant to give.
    const panes = this.#opened.panes.map((pane) => ({ ...pane, digest: undefined }));
    return { ...this.#opened, files, panes };
  }

  async #compute(tab: Tab, signal: AbortSignal): Promise<Output> {
    const workspace = await this.#workspace();
    const pane = workspace.panes[tab.pane ?? -1];
    if (!pane) return { code: await runAlone(workspace, signal), origins: [], messages: "" };
    const { code, diagnostics, refusal } = await compiler.call("compile", [requestFor(workspace, pane)], { signal });
    const messages = [...diagnostics, refusal].map((message) => message?.rendered ?? "").join("");
    return { code: code?.text, origins: code?.origins ?? [], messages };
  }

  #showWaiting(tab: Tab, work: AbortController): void {
    const isRun = tab.pane === undefined && this.#opened !== undefined;
    this.#status.show(isRun ? "Running…" : this.#opened ? "Compiling…" : "Loading the compiler…", "waiting");
    if (isRun) this.#status.offer("Stop", () => work.abort());
    this.#panel.scrollTo(0, 0);
  }

  /** While the source has an error, the tab's last good code stays, dimmed. */
  #show(tab: Tab, { code, origins, messages }: Output): void {
    const isAnotherTab = tab !== this.#shown.tab;
    const hasCode = code !== undefined;
    if (hasCode || isAnotherTab) {
      const text = code?.trimEnd() ?? "";
      this.#listing.show(text, tab.target ? syntaxOf(tab.target, text) : "openCl");
    }
    this.#shown = { tab, origins };
    this.#listing.element.classList.toggle("stale", !hasCode);
    this.#status.show(messages, hasCode ? "warning" : "error");
    this.#panel.ariaBusy = "false";
    this.#markLines();
    if (isAnotherTab || !hasCode) this.#panel.scrollTo(0, 0);
    const marked = isAnotherTab && !messages && this.#listing.element.querySelector<HTMLElement>(".marked");
    if (marked && marked.offsetTop > this.#panel.clientHeight / 2) this.#panel.scrollTop = marked.offsetTop - 40;
  }

  #chooseTab(index: number): void {
    this.#chosen = index;
    press(this.#tabButtons, index);
    this.refresh();
  }

  #chooseFile(index: number): void {
    this.#file = index;
    this.#input.value = this.#texts[index] ?? "";
    press(this.#fileButtons, index);
    this.#showSource();
  }

  #restore(): void {
    // Unlike setting the value, this can be undone.
    this.#input.select();
    this.#input.focus();
    document.execCommand("insertText", false, this.#setup.files[this.#file]?.text);
  }

  #edited(): void {
    this.#texts[this.#file] = this.#input.value;
    this.#showSource();
    this.#input.scrollTo(0, 0);
    this.refresh();
  }

  #showSource(): void {
    const text = this.#input.value;
    this.#source.show(text, sourceSyntax(text));
    this.#reset.hidden = this.#texts[this.#file] === this.#setup.files[this.#file]?.text;
    this.#markLines();
  }

  /** The writer's marks name lines by number, so they hold only while the count of lines does. */
  #markLines(): void {
    const { files, firstFile, marked } = this.#setup;
    const lineCount = (text = "") => text.split("\n").length;
    const holds = this.#file === firstFile && lineCount(this.#input.value) === lineCount(files[firstFile]?.text);
    this.#markBoth("marked", (line) => holds && marked.some(([first, last]) => line >= first && line <= last));
  }

  /** A finger has no hover, so the line that it taps stays marked. */
  #followPointer(area: HTMLElement, sourceLineAt: (y: number) => number): void {
    const point = (pointed: number) => this.#markBoth("pointed", (line) => line === pointed && line > 0);
    area.onpointermove = area.onpointerdown = ({ clientY }) => point(sourceLineAt(clientY));
    area.onpointerleave = ({ pointerType }) => pointerType === "mouse" && point(0);
  }

  /** The line of the file on show that a line of output comes from, or 0. */
  #originOf(line: number): number {
    const { tab, origins } = this.#shown;
    return tab?.file === this.#file ? (origins[line - 1] ?? 0) : 0;
  }

  #markBoth(className: string, isMarked: (sourceLine: number) => boolean): void {
    this.#source.mark(className, isMarked);
    this.#listing.mark(className, (line) => isMarked(this.#originOf(line)));
  }

  /** Its address takes the compiler to make, so that waits until the reader reaches for it. */
  #playgroundLink(site: string): HTMLElement {
    const link = h("a", { href: site, target: "_blank", rel: "noopener" }, "Playground");
    const address = link.href;
    const texts = () => JSON.stringify(this.#texts);
    let linkedTexts: string | undefined;
    const update = async () => {
      const before = texts();
      link.href = await compiler.call("makeLink", [address, await this.#workspace()]);
      linkedTexts = before;
    };
    const report = (failure: Error) => this.#status.show(sentence(failure.message), "failure");
    link.onpointerenter = link.onfocus = () => update().catch(report);
    link.onclick = (event) => {
      if (linkedTexts === texts()) return;
      event.preventDefault();
      update().then(() => open(link.href, "_blank", "noopener"), report);
    };
    return link;
  }
}

function press(buttons: HTMLButtonElement[], chosen: number): void {
  for (const [index, each] of buttons.entries()) each.ariaPressed = String(index === chosen);
}

function keepIndentation(input: HTMLTextAreaElement, event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = input.value.slice(0, input.selectionStart).split("\n").at(-1);
  if (document.execCommand("insertText", false, `\n${line?.match(/^[ \t]*/)?.[0] ?? ""}`)) event.preventDefault();
}
