// The flow graph of any function, after any pass.

import { type FlowGraph, tools } from "../compiler/index.ts";
import { button, count, fill, h, select, setChoices } from "../dom.ts";
import { pointer } from "../state/marks.ts";
import { changeDetector, superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { drawGraph } from "./flow-layout.ts";
import { chosenFunction, redrawer, showFailureIn, type ViewFactory } from "./view.ts";

/** The layout runs on the page's own thread, and more than this would hold up typing. */
const MAX_BLOCKS = 200;
const MAX_EDGES = 400;

export const createView: ViewFactory = (pane, closed) => {
  const [canvas, summary] = [h("div", { className: "graph", tabIndex: 0 }), h("span", "muted")];
  const [sourceChanged, stepChanged, graphChanged] = [changeDetector(), changeDetector(), changeDetector()];
  const [supersedeStages, supersedeGraphs] = [superseder(closed), superseder(closed)];
  const functions = select("Function", [], (name) => store.update(() => (pane.function = name)));
  const stages = select("Stage", [], (step) => store.update(() => (pane.step = step ? Number(step) : undefined)));
  const fit = button("Fit", () => (fit.ariaPressed = String(canvas.classList.toggle("fitted"))));
  fit.ariaPressed = "false";
  const redraw = redrawer(canvas, summary);
  let graphs: FlowGraph[] = [];

  function draw(): void {
    const graph = chosenFunction(pane, graphs);
    setChoices(
      functions,
      graphs.map((graph) => [graph.function, graph.function]),
      graph?.function,
    );
    if (!graphChanged(graph)) return;
    const isTooLarge = ({ blocks }: FlowGraph) =>
      blocks.length > MAX_BLOCKS || blocks.flatMap((block) => block.successors).length > MAX_EDGES;
    summary.textContent = graph ? count(graph.blocks.length, "block") : "There is no function.";
    const refusal = h("p", "empty", `Graphs are drawn up to ${MAX_BLOCKS} blocks and ${MAX_EDGES} edges.`);
    fill(canvas, graph && (isTooLarge(graph) ? refusal : drawGraph(graph)));
  }

  const originOf = (element: EventTarget | null) => Number((element as SVGElement).dataset.origin ?? 0);
  canvas.onmouseover = ({ target }) =>
    pointer.point(originOf(target) > 0 ? { file: pane.file, line: originOf(target) } : undefined);
  canvas.onmouseleave = () => pointer.point();
  canvas.onclick = () => pointer.at && pointer.reveal(pointer.at);
  pointer.moved.listen(() => {
    for (const text of canvas.querySelectorAll("text")) {
      text.classList.toggle("pointed", pointer.isAt(pane.file, originOf(text)));
    }
  }, closed);

  return {
    dom: h("div", "view", h("div", "bar", functions, stages, summary, fit), canvas),
    update(compiled, request) {
      if (sourceChanged(compiled)) {
        tools
          .call("passes", [{ ...request, hidesDirectives: true }, ""], { signal: supersedeStages() })
          .then((rows) => {
            const choices = rows.map(({ name }, step) => [String(step), `${step + 1}. after ${name}`] as const);
            const shown = choices.filter((_, step) => rows[step]?.hasChanged || step === pane.step);
            setChoices(stages, [["", "Final code"], ...shown], String(pane.step ?? ""));
          }, showFailureIn(summary));
      }
      if (!stepChanged(compiled, pane.step)) return draw();
      redraw(tools.call("flowGraphs", [request, pane.step], { signal: supersedeGraphs() }), (found) => {
        graphs = found;
        draw();
      });
    },
  };
};
