import type { PDFDocumentProxy } from "pdfjs-dist";
import { useEffect, useState } from "react";

import { bodyOf } from "@/api/client";
import { useSession } from "@/session/session";

import { ofText } from "./types";

const FILES = {
  cMapUrl: "/pdfjs/cmaps/",
  iccUrl: "/pdfjs/iccs/",
  standardFontDataUrl: "/pdfjs/standard_fonts/",
  wasmUrl: "/pdfjs/wasm/",
};

export interface Pdf {
  document: PDFDocumentProxy;
  /** Its first page's height over its width. */
  shape: number;
}

async function load() {
  const library = await import("pdfjs-dist/legacy/build/pdf.mjs");
  library.GlobalWorkerOptions.workerSrc = "/pdfjs/worker.js";
  return { ...library, worker: new library.PDFWorker() };
}

let loaded: ReturnType<typeof load> | undefined;

/** It is large, and so is fetched only once a PDF is in sight. One worker serves them all. */
export function pdfjs() {
  loaded ??= load();
  loaded.catch(() => (loaded = undefined));
  return loaded;
}

/** Undefined while it loads, and null if it cannot be shown: it has changed, or is locked. */
export function usePdf(version: string) {
  const { api } = useSession();
  const [pdf, setPdf] = useState<Pdf | null>();

  useEffect(() => {
    const call = api.GET("/api/v1/texts/{version}/original", {
      ...ofText(version),
      parseAs: "arrayBuffer",
    });
    const loading = Promise.all([pdfjs(), bodyOf(call)]).then(
      ([{ getDocument, worker }, data]) => ({
        task: getDocument({ data, worker, isEvalSupported: false, verbosity: 0, ...FILES }),
      }),
    );
    let isWanted = true;
    loading
      .then(async ({ task }) => {
        const document = await task.promise;
        const { width, height } = (await document.getPage(1)).getViewport({ scale: 1 });
        return { document, shape: height / width };
      })
      .catch(() => null)
      .then((opened) => isWanted && setPdf(opened));
    return () => {
      isWanted = false;
      loading.then(({ task }) => task.destroy()).catch(() => undefined);
    };
  }, [api, version]);

  return pdf;
}
