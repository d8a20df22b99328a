import type { PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import { type CSSProperties, useEffect, useRef, useState } from "react";

import { rangeOf } from "./finding";
import type { PlacedLine } from "./types";
import { pdfjs } from "./use-pdf";

/** A page with less real text than this is a picture of one. */
const STAMP_CHARS = 150;

export interface Wanted {
  quote: string;
  before: string;
  /** The page that it begins on, which is the one to scroll to. */
  page: number;
}

interface Props {
  pdf: PDFDocumentProxy;
  number: number;
  width: number;
  wanted: Wanted | null;
  readScan: (page: number) => Promise<PlacedLine[]>;
}

/** A picture of the page, its text unseen above that to select, and a mark on what is wanted. */
export function PdfPage({ pdf, number, width, wanted, readScan }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const layer = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState(0);
  const [boxes, setBoxes] = useState<CSSProperties[]>([]);

  useEffect(() => {
    const stop = new AbortController();
    const [picture, text] = [canvas.current, layer.current];
    pdf
      .getPage(number)
      .then(async (page) => {
        if (!picture || !text || stop.signal.aborted) return;
        paint(page, picture, width, stop.signal);
        const laid = await layText(page, width, () => readScan(number));
        if (stop.signal.aborted) return;
        text.replaceChildren(laid);
        setDrawn((count) => count + 1);
      })
      .catch(() => undefined); // A page that cannot be drawn stays blank, beside its quote.
    return () => stop.abort();
  }, [pdf, number, width, readScan]);

  const { quote = "", before = "", page: first = 0 } = wanted ?? {};
  useEffect(() => {
    const root = layer.current;
    const range = root && quote ? rangeOf(root, quote, before) : null;
    const frame = requestAnimationFrame(() => setBoxes(root && range ? boxesOf(range, root) : []));
    if (first === number) range?.startContainer.parentElement?.scrollIntoView({ block: "center" });
    return () => cancelAnimationFrame(frame);
  }, [drawn, quote, before, first, number]);

  return (
    <>
      <canvas ref={canvas} aria-hidden className="size-full object-contain object-top" />
      {boxes.map((box, index) => (
        <mark key={index} style={box} className="absolute mix-blend-multiply" />
      ))}
      <div ref={layer} className="absolute inset-0" />
    </>
  );
}

function paint(page: PDFPageProxy, canvas: HTMLCanvasElement, width: number, signal: AbortSignal) {
  const scale = (width / page.getViewport({ scale: 1 }).width) * Math.min(devicePixelRatio, 2);
  const viewport = page.getViewport({ scale });
  Object.assign(canvas, { width: viewport.width, height: viewport.height });
  const task = page.render({ canvas, viewport });
  signal.addEventListener("abort", () => task.cancel());
  task.promise.catch(() => undefined);
}

async function layText(page: PDFPageProxy, width: number, readScan: () => Promise<PlacedLine[]>) {
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
  const container = Object.assign(document.createElement("div"), { className: "pdf-text" });
  container.style.setProperty("--total-scale-factor", String(viewport.scale));
  const textContentSource = await page.getTextContent();
  await new (await pdfjs()).TextLayer({ textContentSource, container, viewport }).render();
  if (container.textContent.length < STAMP_CHARS) {
    const lines = await readScan().catch(() => []);
    if (lines.length) container.replaceChildren(...lines.map((one) => spanOf(one, viewport)));
  }
  return container;
}

/** Stretched to its box, as pdf.js does with a text layer's. */
function spanOf({ text, box }: PlacedLine, page: { width: number; height: number }) {
  const [left = 0, top = 0, width = 0, height = 0] = box;
  const font = `${height * page.height}px sans-serif`;
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  if (ruler) ruler.font = font;
  const stretch = (width * page.width) / (ruler?.measureText(text).width || 1);
  const span = Object.assign(document.createElement("span"), { textContent: `${text} ` });
  const place = { left: `${left * 100}%`, top: `${top * 100}%`, transform: `scaleX(${stretch})` };
  Object.assign(span.style, { font, lineHeight: 1, ...place });
  return span;
}

function boxesOf(range: Range, root: HTMLElement): CSSProperties[] {
  const { left, top } = root.getBoundingClientRect();
  const rects = [...range.getClientRects()].filter(({ width }) => width > 0);
  // A whole span is given twice: as itself, and as its text.
  const distinct = new Map(rects.map((one) => [`${one.left | 0} ${(one.top / 8) | 0}`, one]));
  return [...distinct.values()].map(({ x, y, width, height }) => ({
    left: x - left,
    top: y - top,
    width,
    height,
  }));
}
