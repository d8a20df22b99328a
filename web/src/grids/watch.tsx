import { BellRing } from "lucide-react";
import { useId, useState } from "react";
import useSWR from "swr";

import { bodyOf } from "@/api/client";
import { useAccount, useRefresh } from "@/api/queries";
import type { components } from "@/api/schema";
import { DialogForm } from "@/components/dialog-form";
import { Field } from "@/components/field";
import { Alert } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { Switch } from "@/components/ui/switch";
import { ago, counted, dollars } from "@/lib/format";
import { useAction } from "@/lib/use-action";
import { useSession } from "@/session/session";

import { Editor } from "./editor";
import { ofGrid } from "./types";

type Watch = components["schemas"]["Watch"];
type Change = components["schemas"]["WatchChange"];

const POLL_MS = 5000;
const PERIODS = new Map([
  [15, "15 minutes"],
  [60, "Hour"],
  [1440, "Day"],
  [10_080, "Week"],
]);
const FORMATS = { slack: "Slack", teams: "Teams", json: "JSON" };

/** Whether a grid is kept current, how that is going, and on what terms. For its owner. */
export function WatchBar({ gridId }: { gridId: string }) {
  const { api } = useSession();
  const refresh = useRefresh("grids");
  const id = useId();
  const { data: watch } = useSWR(
    ["grids", gridId, "watch"],
    () => bodyOf(api.GET("/api/v1/grids/{grid_id}/watch", ofGrid(gridId))),
    { refreshInterval: POLL_MS },
  );

  async function change(body: Change) {
    const call = api.PATCH("/api/v1/grids/{grid_id}/watch", { ...ofGrid(gridId), body });
    const changed = await bodyOf(call);
    await refresh();
    return changed;
  }
  const [turn] = useAction((on: boolean) => change({ on }));

  return (
    <div className="flex min-h-8 w-full flex-wrap items-center gap-x-3 gap-y-2 border-t pt-3">
      {watch && (
        <>
          <Switch id={id} on={watch.on} onClick={() => turn(!watch.on)} />
          <label htmlFor={id} className="font-medium">
            Watch
          </label>
          <p className="min-w-48 flex-1 text-xs text-muted-foreground">{standing(watch)}</p>
          <Editor
            icon={BellRing}
            opener="Cap and webhook"
            title="Watch the grid"
            about="A new, changed or removed document redoes only its row, with the server’s model."
          >
            {(close) => <Form watch={watch} change={change} onSaved={close} />}
          </Editor>
          {watch.on && watch.problem && (
            <Alert tone="warning" className="w-full py-2">
              {watch.problem}
            </Alert>
          )}
        </>
      )}
    </div>
  );
}

function standing({ on, looked_at, spent, monthly_cost }: Watch) {
  if (!on) return "Fill new and changed documents as they arrive.";
  const tokens = counted(spent.input_tokens + spent.output_tokens, "token");
  const used = spent.cost_usd ? `${dollars(spent.cost_usd)} of ${dollars(monthly_cost)}` : tokens;
  return `${looked_at ? `Looked at ${ago(looked_at)}. ` : ""}It has spent ${used} this month.`;
}

interface FormProps {
  watch: Watch;
  change: (body: Change) => Promise<Watch>;
  onSaved: () => void;
}

function Form({ watch, change, onSaved }: FormProps) {
  const isPriced = useAccount().data?.priced;
  const [secret, setSecret] = useState<string | null>(null);
  const [remove] = useAction(() => change({ webhook: "" }));
  const minutes = watch.every_minutes;
  const periods = new Map([[minutes, counted(minutes, "minute")], ...PERIODS]);

  async function save(valueOf: (name: string) => string) {
    const { signing_secret } = await change({
      every_minutes: Number(valueOf("every")),
      monthly_cost: isPriced ? Number(valueOf("cost")) : null,
      monthly_tokens: Number(valueOf("tokens")),
      webhook: valueOf("webhook") || null,
      webhook_format: (valueOf("format") || null) as Change["webhook_format"],
    });
    if (signing_secret) setSecret(signing_secret);
    else onSaved();
  }

  if (secret)
    return (
      <div className="mt-1 space-y-4">
        <Field
          label="Signing secret"
          hint="It is not shown again. Your own program checks messages with it. Slack and Teams do not need it."
        >
          {(control) => <Input {...control} readOnly autoFocus value={secret} />}
        </Field>
        <Button className="ml-auto flex" onClick={onSaved}>
          Done
        </Button>
      </div>
    );
  return (
    <DialogForm verb="Save" onSubmit={save}>
      <Field
        label="Read web pages and network drives every"
        hint="Uploads and the server’s own folders are noticed at once."
      >
        {(control) => (
          <Select {...control} name="every" defaultValue={minutes}>
            {[...periods]
              .toSorted(([one], [other]) => one - other)
              .map(([value, name]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
          </Select>
        )}
      </Field>
      <div className="flex gap-4 max-sm:flex-col">
        {isPriced && (
          <Field label="Dollars a month, at most">
            {(control) => (
              <Input
                {...control}
                name="cost"
                type="number"
                required
                min={0}
                step="any"
                defaultValue={watch.monthly_cost}
              />
            )}
          </Field>
        )}
        <Field label="Tokens a month, at most">
          {(control) => (
            <Input
              {...control}
              name="tokens"
              type="number"
              required
              min={1}
              defaultValue={watch.monthly_tokens}
            />
          )}
        </Field>
      </div>
      {watch.webhook_host ? (
        <div className="flex flex-wrap items-center justify-between gap-2">
          <p>
            Changes and their quotes go to <b>{watch.webhook_host}</b>, as{" "}
            {FORMATS[watch.webhook_format]}.
          </p>
          <Button type="button" variant="outline" size="sm" onClick={() => remove()}>
            Remove the webhook
          </Button>
        </div>
      ) : (
        <div className="flex gap-4 max-sm:flex-col">
          <Field
            label="Webhook"
            optional
            hint="It is sent what changes, with the quotes. Only its host is shown again."
          >
            {(control) => <Input {...control} name="webhook" type="url" autoComplete="off" />}
          </Field>
          <Field label="Its format">
            {(control) => (
              <Select {...control} name="format">
                <option value="">By its host</option>
                {Object.entries(FORMATS).map(([value, name]) => (
                  <option key={value} value={value}>
                    {name}
                  </option>
                ))}
              </Select>
            )}
          </Field>
        </div>
      )}
    </DialogForm>
  );
}
