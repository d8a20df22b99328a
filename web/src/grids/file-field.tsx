import { Field } from "@/components/field";
import { Input } from "@/components/ui/input";

interface Props {
  label: string;
  hint: string;
  accept?: string;
  multiple?: boolean;
  onPick: (files: File[]) => void;
}

export function FileField({ label, hint, onPick, ...input }: Props) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <Input
          {...control}
          {...input}
          type="file"
          onChange={({ target }) => onPick([...(target.files ?? [])])}
          className="py-2 file:mr-3 file:font-medium file:text-primary"
        />
      )}
    </Field>
  );
}

/** What a call takes to send one file. */
export function asForm(file: File) {
  const form = new FormData();
  form.append("file", file);
  return { body: { file: "" }, bodySerializer: () => form };
}
