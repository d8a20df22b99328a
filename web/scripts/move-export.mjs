// Next will not write outside web/, so its export is moved to where the server looks for it.

import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";

const STATIC = "../src/planlearn/server/static";

rmSync(STATIC, { recursive: true, force: true });
mkdirSync(dirname(STATIC), { recursive: true });
renameSync("out", STATIC);

// What pdf.js fetches as it needs it: its worker, fonts, character maps and image decoders.
const PDFJS = "node_modules/pdfjs-dist";
cpSync(`${PDFJS}/legacy/build/pdf.worker.min.mjs`, `${STATIC}/pdfjs/worker.js`);
for (const part of ["cmaps", "iccs", "standard_fonts", "wasm", "LICENSE"])
  cpSync(`${PDFJS}/${part}`, `${STATIC}/pdfjs/${part}`, { recursive: true });
