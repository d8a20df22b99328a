/** Numbers, times and names, as people read them. */

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const PERIODS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export const number = (value: number) => value.toLocaleString("en");

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const dollars = (amount: number) => `$${amount.toFixed(amount && amount < 0.01 ? 4 : 2)}`;

export function duration(seconds: number) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export function bytes(size: number) {
  const power = Math.min(Math.floor(Math.log10(size || 1) / 3), 3);
  return `${Number((size / 1000 ** power).toFixed(1))} ${["B", "kB", "MB", "GB"][power]}`;
}

/** "in 3 minutes" for a positive number of seconds, "3 minutes ago" for a negative one. */
export function fromNow(seconds: number) {
  const [unit, length] = PERIODS.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return relative.format(Math.round(seconds / length), unit);
}

export const secondsUntil = (moment: string) => (Date.parse(moment) - Date.now()) / 1000;

export function ago(moment: string) {
  const seconds = secondsUntil(moment);
  return seconds > -60 ? "just now" : fromNow(seconds);
}

/** Short enough for a title or a button's name. */
export function shorten(text: string, most = 100) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

export const pagesRead = ({ pages, of }: { pages: number; of: number }) =>
  of === 0 ? "Nothing" : `From ${number(pages)} of ${counted(of, "page")}`;
