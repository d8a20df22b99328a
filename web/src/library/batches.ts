import { MAX_FILES } from "@/api/limits";

/** Room for a part's boundary and headers, which count towards the limit on a request. */
const PART_BYTES = 2000;

export const fits = (file: File, maxBytes: number) => file.size + PART_BYTES <= maxBytes;

/** Files that each fit in a request, packed in order into requests that the server will take. */
export function batches<Item extends File>(files: Item[], maxBytes: number) {
  const packed: Item[][] = [];
  let room = 0;
  for (const file of files) {
    const last = packed.at(-1);
    if (last && last.length < MAX_FILES && fits(file, room)) {
      last.push(file);
    } else {
      packed.push([file]);
      room = maxBytes;
    }
    room -= file.size + PART_BYTES;
  }
  return packed;
}
