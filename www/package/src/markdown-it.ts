// Renders the fenced blocks that are marked `kernelscope`. An example that fails its checks throws.

import { call, loadFromDisk } from "./instance.ts";
import url from "./located.ts";

interface Token {
  type: string;
  info: string;
  content: string;
  map: number[] | null;
}

interface State {
  tokens: Token[];
  env?: unknown;
}

/** Where VitePress and Eleventy name the page. */
interface Environment {
  relativePath?: string;
  page?: { inputPath?: string };
}

/** The part of markdown-it that the plug-in uses. */
export interface MarkdownIt {
  core: { ruler: { after(rule: string, name: string, apply: (state: State) => void): void } };
}

export default function kernelscope(markdown: MarkdownIt): void {
  loadFromDisk(url);
  // This early, since other plug-ins read braces and brackets after a fence as theirs.
  markdown.core.ruler.after("block", "kernelscope", ({ tokens, env }) => {
    const { relativePath, page: eleventyPage } = (env ?? {}) as Environment;
    const page = relativePath ?? eleventyPage?.inputPath ?? "markdown";
    for (const token of tokens.filter(({ type }) => type === "fence")) {
      const html = call(({ renderExample }) =>
        renderExample(token.info, token.content, page, (token.map?.[0] ?? 0) + 1),
      );
      // `v-pre` keeps Vue from taking the element for a component of its own.
      if (html) Object.assign(token, { type: "html_block", info: "", content: `<div v-pre>${html}</div>\n` });
    }
  });
}
