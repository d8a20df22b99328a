import { useState } from "react";
import type { FileWithPath } from "react-dropzone";

import { useRefresh } from "@/api/queries";
import type { Uploaded } from "@/api/types";
import { type Sending, type Terms, upload } from "@/api/upload";
import { useSession } from "@/session/session";

import { batches, fits } from "./batches";

/** A file that waits for a password, or for a decision on its namesakes. */
export type Waiting = Sending & { namesakes: string[] };

export type Receipt = Pick<Uploaded, "added" | "unchanged" | "skipped" | "replaced" | "renamed"> & {
  undecided: Waiting[];
  locked: Waiting[];
  error?: string;
};

const NOTHING: Receipt = {
  added: 0,
  unchanged: 0,
  skipped: [],
  replaced: [],
  renamed: [],
  undecided: [],
  locked: [],
};

/** Uploads any number of files. `sent` is the share of them that has gone, or null at rest. */
export function useUpload(maxBytes: number) {
  const { user } = useSession();
  const refresh = useRefresh("sources", "library");
  const [sent, setSent] = useState<number | null>(null);
  const [receipt, setReceipt] = useState<Receipt | null>(null);

  async function send(files: Sending[], terms: Terms, before: Receipt) {
    const requests = batches(files, maxBytes);
    let total = before;
    setSent(0);
    try {
      for (const [index, batch] of requests.entries()) {
        const onSent = (share: number) => setSent((index + share) / requests.length);
        total = withReply(total, batch, await upload(user, batch, terms, onSent));
      }
    } catch (error) {
      total = { ...total, error: (error as Error).message };
    }
    await refresh();
    setSent(null);
    setReceipt(total);
  }

  function add(files: (File & Partial<FileWithPath>)[]) {
    const named = files.map((file) => ({
      name: file.path ?? file.name,
      file: fits(file, maxBytes) ? file : null,
    }));
    setReceipt(null);
    return send(named, { sameName: "ask" }, NOTHING);
  }

  /** For files of the last upload that were waiting. Its receipt grows. */
  const sendAgain = (files: Sending[], terms: Terms) =>
    send(files, terms, { ...(receipt ?? NOTHING), error: undefined });

  function leaveUndecided() {
    if (!receipt) return;
    const reason = "the library already has a file of that name";
    const left = receipt.undecided.map(({ name }) => ({ source: name, reason }));
    setReceipt({ ...receipt, undecided: [], skipped: [...receipt.skipped, ...left] });
  }

  return { add, sendAgain, leaveUndecided, sent, receipt };
}

function withReply(before: Receipt, batch: Sending[], reply: Uploaded): Receipt {
  const files = batch.flatMap(({ file }) => file ?? []);
  const waiting = (kind: "undecided" | "locked") => [
    ...before[kind].filter(({ file }) => !(file && files.includes(file))),
    ...reply[kind].map(({ position, source, namesakes }) => ({
      name: source,
      file: files[position] ?? null,
      namesakes,
    })),
  ];
  const names = new Set(batch.map(({ name }) => name));
  return {
    added: before.added + reply.added,
    unchanged: before.unchanged + reply.unchanged,
    skipped: [...before.skipped.filter(({ source }) => !names.has(source)), ...reply.skipped],
    replaced: [...before.replaced, ...reply.replaced],
    renamed: [...before.renamed, ...reply.renamed],
    undecided: waiting("undecided"),
    locked: waiting("locked"),
  };
}
