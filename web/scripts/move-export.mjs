// Next will not write outside web/, so its export is moved to where the server looks for it.

import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";

const STATIC = "../src/planlearn/server/static";

rmSync(STATIC, { recursive: true, force: true });
mkdirSync(dirname(STATIC), { recursive: true });
renameSync("out", STATIC);
