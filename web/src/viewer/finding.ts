/** Finds words in a text or on a page, whatever their case, spacing and punctuation. */

import type { Stretch, Viewed } from "./types";

const END_LETTERS = 30;
const MOST_HITS = 500;

export const letters = (text: string) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The server counts characters, and JavaScript counts some of them twice. */
export function inUnits(text: string) {
  const doubles = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map(({ index }, n) => index - n);
  return (offset: number) => offset + doubles.filter((at) => at < offset).length;
}

export function hitsOf(search: string, text: string): Stretch[] {
  const words = search.split(/\s+/).filter(Boolean);
  if (words.length === 0) return [];
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const hits = [];
  for (const { 0: found, index } of text.matchAll(new RegExp(escaped.join("\\s+"), "gi")))
    if (hits.push({ start: index, end: index + found.length }) === MOST_HITS) break;
  return hits;
}

export const partAt = ({ parts }: Viewed, offset: number) =>
  parts.findLast(({ start }) => start <= offset) ?? parts[0];

/**
 * Where a page's letters have the quote. Of several places, it is the one after the same words as
 * in the text. A quote that runs over the page's end is found by the end that is there.
 */
export function placeOn(page: string, quote: string, before: string): Stretch | null {
  const lead = before.slice(-END_LETTERS);
  const led = page.indexOf(lead + quote);
  const whole = led >= 0 ? led + lead.length : page.indexOf(quote);
  if (quote && whole >= 0) return { start: whole, end: whole + quote.length };
  if (quote.length < 2 * END_LETTERS) return null;
  const head = page.indexOf(quote.slice(0, END_LETTERS));
  const tail = page.indexOf(quote.slice(-END_LETTERS), Math.max(head, 0));
  if (head < 0 && tail < 0) return null;
  let [start, end] = [head, tail + END_LETTERS];
  if (tail < 0) for (end = head; page[end] && page[end] === quote[end - head]; end++);
  if (head < 0) for (start = end; start && page[start - 1] === quote.at(start - end - 1); start--);
  return { start, end };
}

/** The range of the nodes below `root` that has the quote. */
export function rangeOf(root: Node, quote: string, before: string) {
  const places: [Node, number][] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let page = "";
  for (let node; (node = walker.nextNode());)
    for (const { 0: letter, index } of (node.textContent ?? "").matchAll(/./gsu))
      for (const unit of letters(letter).split("")) {
        page += unit;
        places.push([node, index]);
      }
  const found = placeOn(page, letters(quote), letters(before));
  const [first, last] = found ? [places[found.start], places[found.end - 1]] : [];
  if (!first || !last) return null;
  const range = new Range();
  range.setStart(...first);
  range.setEnd(last[0], last[1] + 1);
  return range;
}
