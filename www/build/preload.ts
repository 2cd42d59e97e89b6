// Has the browser fetch all that the first output needs at once, with the large wasm last.

import type { HtmlTagDescriptor, Plugin } from "vite";

const PRELOADS = [
  [/^assets\/page-.*\.js$/, { rel: "modulepreload" }],
  [/^assets\/kernelscope_bg-.*\.wasm$/, { rel: "preload", as: "fetch" }],
] as const;

export function preload(): Plugin {
  return {
    name: "preload",
    transformIndexHtml: {
      order: "post",
      handler: (_, { bundle = {} }) =>
        PRELOADS.flatMap(([pattern, attributes]) =>
          Object.keys(bundle)
            .filter((name) => pattern.test(name))
            .map(
              (name): HtmlTagDescriptor => ({
                tag: "link",
                attrs: { ...attributes, href: `./${name}`, crossorigin: true },
                injectTo: "head",
              }),
            ),
        ),
    },
  };
}
