// How editors and listings look. The colours are the variables in styles/colors.css.

import { EditorView } from "@codemirror/view";

export const BAND_COUNT = 6;

const bands = Array.from({ length: BAND_COUNT }, (_, band) => [`.band-${band}`, { background: `var(--band-${band})` }]);

export const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", background: "var(--surface)", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", fontVariantLigatures: "none" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 2px 0 12px", minWidth: "32px" },
  ".cm-cursor": { borderColor: "var(--text)" },
  "&.cm-editor .cm-scroller .cm-layer .cm-selectionBackground": { background: "var(--selection) !important" },
  "&.cm-focused .cm-matchingBracket, .cm-searchMatch, .use": { background: "var(--use)", borderRadius: "2px" },
  ".cm-searchMatch-selected": { background: "var(--use)", outline: "1px solid var(--accent)" },
  ...Object.fromEntries(bands),
  ".added": { background: "var(--added)" },
  ".removed": { background: "var(--removed)" },
  ".folded, .folded span": { color: "var(--faint)", fontStyle: "italic" },
  ".folded": { background: "var(--page)" },
  ".cm-line.pointed": { background: "var(--pointed)", boxShadow: "inset 2px 0 var(--accent)" },
  "&:not(.cm-focused) .cm-line.selected": { background: "var(--use)" },
  "[data-remark]::after": {
    content: "attr(data-remark)",
    marginLeft: "1.5em",
    padding: "1px 7px",
    borderRadius: "9px",
    font: "11px var(--sans)",
    color: "var(--muted)",
    background: "var(--hover)",
  },
  ".good::after": { color: "var(--good)", background: "var(--added)" },
  ".bad::after": { color: "var(--bad)", background: "var(--removed)" },
  ".cm-tooltip": {
    color: "var(--text)",
    background: "var(--raised)",
    border: "1px solid var(--line)",
    borderRadius: "8px",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip-hover, .cm-tooltip-lint": { maxWidth: "min(460px, 90vw)", overflow: "hidden" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", borderRadius: "8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--pointed)", color: "var(--text)" },
  ".cm-diagnostic, .help": { padding: "7px 10px", font: "13px/1.45 var(--sans)", whiteSpace: "pre-wrap" },
  ".signatures": { padding: "6px 10px", font: "12px/1.5 var(--mono)", whiteSpace: "pre-wrap" },
  ".cm-tooltip.cm-completionInfo": { padding: "0" },
  ".cm-panels": { background: "var(--page)", color: "var(--text)", borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": { background: "var(--surface)", border: "1px solid var(--line)", fontSize: "12px" },
  ".cm-panel.cm-search [name=close]": { color: "var(--muted)", padding: "0 6px" },
});
