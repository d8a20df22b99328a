import { useState } from "react";

import { useRefresh } from "@/api/queries";
import type { Added } from "@/api/types";
import { upload } from "@/api/upload";
import { bytes } from "@/lib/format";
import { useSession } from "@/session/session";

import { batches, fits } from "./batches";

export type Receipt = Pick<Added, "added" | "unchanged" | "skipped"> & {
  error?: string;
  /** The files of an upload in which some need a password. */
  locked?: File[];
};

/** Uploads any number of files. `sent` is the share of them that has gone, or null at rest. */
export function useUpload(maxBytes: number) {
  const { user } = useSession();
  const refresh = useRefresh("sources", "library");
  const [sent, setSent] = useState<number | null>(null);
  const [receipt, setReceipt] = useState<Receipt | null>(null);

  async function send(files: File[], password = "") {
    const reason = `it is over the upload limit of ${bytes(maxBytes)}`;
    const skipped = files
      .filter((file) => !fits(file, maxBytes))
      .map(({ name }) => ({ source: name, reason }));
    const total: Receipt = { added: 0, unchanged: 0, skipped };
    const requests = batches(
      files.filter((file) => fits(file, maxBytes)),
      maxBytes,
    );
    setReceipt(null);
    setSent(0);
    try {
      for (const [index, batch] of requests.entries()) {
        const added = await upload(user, batch, password, (share) =>
          setSent((index + share) / requests.length),
        );
        total.added += added.added;
        total.unchanged += added.unchanged;
        total.skipped.push(...added.skipped);
        if (added.skipped.some(({ reason }) => reason.includes("needs a password"))) {
          total.locked = [...(total.locked ?? []), ...batch];
        }
      }
    } catch (error) {
      total.error = (error as Error).message;
    }
    await refresh();
    setSent(null);
    setReceipt(total);
  }

  return { send, sent, receipt };
}
