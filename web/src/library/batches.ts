import { MAX_FILES } from "@/api/limits";
import type { Sending } from "@/api/upload";

/** Room for a part's boundary and headers, which count towards the limit on a request. */
const PART_BYTES = 2000;

const bytesOf = (file: File | null) => (file?.size ?? 0) + PART_BYTES;

export const fits = (file: File, maxBytes: number) => bytesOf(file) <= maxBytes;

/** Files that each fit in a request, packed in order into requests that the server will take. */
export function batches(files: Sending[], maxBytes: number) {
  const packed: Sending[][] = [];
  let room = 0;
  for (const one of files) {
    const last = packed.at(-1);
    if (last && last.length < MAX_FILES && bytesOf(one.file) <= room) {
      last.push(one);
    } else {
      packed.push([one]);
      room = maxBytes;
    }
    room -= bytesOf(one.file);
  }
  return packed;
}
