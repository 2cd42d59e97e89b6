// A buffer's contents as a table, a plot or an image.

import type { Buffer } from "../compiler/index.ts";
import { button, count, fill, h, select, setChoices, svg } from "../dom.ts";

const TABLE_PAGE_CELLS = 1024;
const MAX_TABLE_COLUMNS = 16;
const MAX_PLOT_POINTS = 2000;
const [PLOT_WIDTH, PLOT_HEIGHT] = [400, 120];

const elementsIn = ({ values, columns }: Buffer) => Math.floor(values.length / Math.max(1, columns.length));

function table(buffer: Buffer): HTMLElement {
  const { name, values, columns, width } = buffer;
  const isScalar = columns.length <= 1;
  const perRow = isScalar ? (width > 0 && width <= MAX_TABLE_COLUMNS ? width : 8) : columns.length;
  const headings = isScalar ? Array.from({ length: Math.min(perRow, values.length) }, (_, at) => `+${at}`) : columns;
  const body = h("tbody");
  const more = button("Show more", addRows, "outlined");

  function addRows(): void {
    const start = body.rows.length * perRow;
    for (let at = start; at < Math.min(values.length, start + TABLE_PAGE_CELLS); at += perRow) {
      const cells = values.slice(at, at + perRow).map((value) => h("td", {}, value));
      body.append(h("tr", {}, h("th", { scope: "row" }, String(isScalar ? at : at / perRow)), ...cells));
    }
    more.hidden = body.rows.length * perRow >= values.length;
  }

  addRows();
  const head = h("thead", {}, h("tr", {}, ...[name, ...headings].map((text) => h("th", { scope: "col" }, text))));
  return h("div", { className: "table", tabIndex: 0 }, h("table", {}, head, body), more);
}

function rangeOf(numbers: number[]): [number, number] {
  const finite = numbers.filter(Number.isFinite);
  return [
    finite.reduce((a, b) => Math.min(a, b), finite[0] ?? 0),
    finite.reduce((a, b) => Math.max(a, b), finite[0] ?? 0),
  ];
}

function plot(buffer: Buffer): HTMLElement {
  const [numbers, length] = [buffer.values.map(Number), elementsIn(buffer)];
  const [least, most] = rangeOf(numbers);
  const stride = Math.ceil(length / MAX_PLOT_POINTS);
  const lines = buffer.columns.slice(0, 4).map((_, column) => {
    const points = [];
    for (let at = 0; at < length; at += stride) {
      const height = ((numbers[at * buffer.columns.length + column] ?? 0) - least) / (most - least || 1);
      if (Number.isFinite(height))
        points.push(`${(at / (length - 1 || 1)) * PLOT_WIDTH},${(1 - height) * PLOT_HEIGHT}`);
    }
    return svg("polyline", { points: points.join(" "), class: `series-${column}` });
  });
  const frame = { viewBox: `0 0 ${PLOT_WIDTH} ${PLOT_HEIGHT}`, preserveAspectRatio: "none" };
  const picture = svg("svg", { ...frame, role: "img", "aria-label": `Plot of ${buffer.name}` }, ...lines);
  return h("figure", "plot", picture, h("figcaption", "muted", `From ${least} at the bottom to ${most} at the top`));
}

/** The least value is black, and the greatest is white. Three or more numbers in an element are its colour. */
function image(buffer: Buffer): HTMLElement {
  const [stride, length] = [buffer.columns.length, elementsIn(buffer)];
  const channels = stride >= 3 ? [0, 1, 2] : [0, 0, 0];
  const numbers = Array.from({ length }, (_, at) =>
    channels.map((channel) => Number(buffer.values[at * stride + channel])),
  );
  const [least, most] = rangeOf(numbers.flat());
  const width = Math.max(1, Math.min(length, buffer.width || Math.ceil(Math.sqrt(length))));
  const pixels = new ImageData(width, Math.max(1, Math.ceil(length / width)));
  numbers.forEach((colour, at) => {
    pixels.data.set([...colour.map((value) => (255 * (value - least)) / (most - least || 1)), 255], 4 * at);
  });
  const canvas = h("canvas", { width, height: pixels.height, role: "img", ariaLabel: `Image of ${buffer.name}` });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return h(
    "figure",
    "image",
    canvas,
    h("figcaption", "muted", `${width} × ${pixels.height}, from ${least} to ${most}`),
  );
}

const DISPLAYS = { table, plot, image };

export function bufferViewer() {
  let buffers: Buffer[] = [];
  let chosen: { name?: string; display?: keyof typeof DISPLAYS } = {};
  const choose = (choice: typeof chosen) => {
    chosen = { ...chosen, ...choice };
    draw();
  };
  const names = select("Buffer", [], (name) => choose({ name }));
  const displays = select(
    "Show as",
    [
      ["table", "Table"],
      ["plot", "Plot"],
      ["image", "Image"],
    ],
    (display) => choose({ display }),
  );
  const [size, contents] = [h("span", "muted"), h("div")];
  const dom = h("div", { className: "buffers", hidden: true }, h("div", "field-row", names, displays, size), contents);

  function draw(): void {
    const buffer =
      buffers.find(({ name }) => name === chosen.name) ?? buffers.find((one) => one.isWritten) ?? buffers[0];
    dom.hidden = !buffer;
    if (!buffer) return;
    const display = chosen.display ?? (buffer.width > MAX_TABLE_COLUMNS ? "image" : "table");
    setChoices(
      names,
      buffers.map(({ name }) => [name, name]),
      buffer.name,
    );
    displays.value = display;
    const part = elementsIn(buffer) < buffer.length ? `the first ${elementsIn(buffer).toLocaleString("en")} of ` : "";
    size.textContent = part + count(buffer.length, "element");
    fill(contents, DISPLAYS[display](buffer));
  }

  function show(found: Buffer[]): void {
    buffers = found;
    draw();
  }
  return { dom, show };
}
