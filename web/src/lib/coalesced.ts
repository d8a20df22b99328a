/** `work`, one at a time. Any number of calls while it is busy make one more round. */
export function coalesced(work: () => Promise<void>) {
  let busy = false;
  let due = false;
  return async () => {
    due = true;
    if (busy) return;
    busy = true;
    try {
      while (due) {
        due = false;
        await work();
      }
    } finally {
      busy = false;
    }
  };
}
