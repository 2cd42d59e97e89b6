// The same files as the native benchmarks take, each with the headers that it needs, since a page has no disk.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

export const MULTIPLY = readFileSync(new URL("../examples/tiled-multiply.cl", import.meta.url), "utf8");

const walk = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((name) => walk(join(path, name)))
    : [path];

export function readCorpus(folder, every, flags) {
  const valuesOf = (pattern) => [...flags.matchAll(pattern)].map(([, value]) => value);
  const [forced, searched] = [valuesOf(/-include\s*(\S+)/g), valuesOf(/(?:^|\s)-I\s*(\S+)/g)];
  const requestFor = (source) => {
    const [paths, files] = [new Set([source, ...forced].map((path) => resolve(path))), []];
    for (const path of paths) {
      const text = readFileSync(path, "utf8");
      files.push({ name: basename(path), text });
      for (const [, name] of text.matchAll(/#\s*include\s*["<](.*?)[">]/g)) {
        const found = [dirname(path), ...searched].map((folder) => resolve(folder, name)).find(existsSync);
        if (found) paths.add(found);
      }
    }
    return { files, flags };
  };
  const sources = walk(folder).filter((path) => /\.(cl|ll)$/.test(path));
  return sources.filter((_, index) => index % every === 0).map(requestFor);
}

export const median = (numbers) => numbers.toSorted((left, right) => left - right)[numbers.length >> 1];
export const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
