const LINE_PIXELS = 20;
const MAX_SOURCE_LINES = 24;
const TABS_AND_OUTPUT_PIXELS = 300;

/** The height, in pixels, in which an example shows its source and a good part of its output. */
export const roomyHeight = (lines: number) => Math.min(lines, MAX_SOURCE_LINES) * LINE_PIXELS + TABS_AND_OUTPUT_PIXELS;
