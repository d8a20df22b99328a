import { Field } from "@/components/field";
import { Select } from "@/components/ui/select";
import { counted } from "@/lib/format";

const DAYS = [1, 7, 30, 90, 365];

/** Its value, under the name `days`, is 0 for never, and empty for an expiry left as it is. */
export function ExpiryField({ current }: { current?: string | null }) {
  return (
    <Field label="Expires">
      {(control) => (
        <Select name="days" {...control}>
          {current && (
            <option value="">
              As it is: {new Date(current).toLocaleDateString("en", { dateStyle: "medium" })}
            </option>
          )}
          <option value={current ? 0 : ""}>Never</option>
          {DAYS.map((days) => (
            <option key={days} value={days}>
              In {counted(days, "day")}
            </option>
          ))}
        </Select>
      )}
    </Field>
  );
}

export const daysIn = (value: string) => (value ? Number(value) : null);
