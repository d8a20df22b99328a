import { Field } from "@/components/field";
import { Textarea } from "@/components/ui/input";

const COLUMNS_NAMED = 8;

export function QuestionsField({ columns, initial }: { columns: string[]; initial?: string }) {
  const named = columns.slice(0, COLUMNS_NAMED).map((column) => `{${column}}`);
  const [first = "{supplier}"] = named;
  return (
    <Field
      label="Questions"
      hint={`One on each line, with a short heading and a bar before it if you like. Below one, a line may set its “type:”, “choices:” or “guideline:”. ${
        named.length ? `They can name ${named.join(", ")}.` : ""
      }`}
    >
      {(control) => (
        <Textarea
          {...control}
          name="questions"
          required
          rows={6}
          defaultValue={initial}
          placeholder={`Fee | What is the annual fee for ${first}?`}
        />
      )}
    </Field>
  );
}
