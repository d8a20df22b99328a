"use client";

import { Globe, KeyRound, Lock } from "lucide-react";
import type { ReactNode } from "react";

import { useAccount, useLearning } from "@/api/queries";
import type { ModelInUse } from "@/api/types";
import { Loaded } from "@/components/loaded";
import { Alert } from "@/components/ui/alert";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { View } from "@/components/view";
import { useSession } from "@/session/session";

import { useDestination } from "./destination";
import { Erase } from "./erase";
import { KeyForm, KeyTerms } from "./key-form";
import { Pause } from "./pause";
import { Retention } from "./retention";
import { ThemePicker } from "./theme-picker";
import { Usage } from "./usage";

export function Settings() {
  const { ownKey } = useSession();
  return (
    <View title="Settings">
      <Loaded query={useAccount()}>
        {(account) => (
          <>
            <Setting title="Model" about="Chosen when the server starts.">
              {account.model_problem && <Alert>{account.model_problem}</Alert>}
              {ownKey && <Model job="In use, on your key" model={account.own_key_model} />}
              {account.model && (
                <Model job={ownKey ? "Without your key" : "In use"} model={account.model} />
              )}
              {account.planner_model && <Model job="Planner" model={account.planner_model} />}
            </Setting>
            <Setting title="Usage" about="All of your runs together.">
              <Usage account={account} />
            </Setting>
          </>
        )}
      </Loaded>
      <Setting title="Your data" about="What is learned, and what is kept.">
        <Loaded query={useLearning()}>
          {({ paused, keep_runs_days }) => (
            <>
              <Pause paused={paused} />
              <Retention days={keep_runs_days} />
            </>
          )}
        </Loaded>
        <Erase />
      </Setting>
      <Setting title="Your own key" about="Runs on it do not count as free runs.">
        {ownKey ? <SavedKey /> : <KeyForm action="Save" />}
      </Setting>
      <Setting title="Appearance" about="For this browser.">
        <ThemePicker />
      </Setting>
    </View>
  );
}

function Setting({
  title,
  about,
  children,
}: {
  title: string;
  about: string;
  children: ReactNode;
}) {
  return (
    <Card className="grid gap-x-8 gap-y-4 p-5 sm:grid-cols-[13rem_1fr] sm:p-6">
      <div>
        <h2 className="font-serif text-xl">{title}</h2>
        <p className="text-xs leading-relaxed text-muted-foreground">{about}</p>
      </div>
      <div className="min-w-0 space-y-4">{children}</div>
    </Card>
  );
}

function Model({ job, model }: { job: string; model: ModelInUse }) {
  const destination = useDestination();
  return (
    <div className="flex flex-wrap items-center justify-between gap-2">
      <p className="text-base font-medium">
        <span className="block text-xs font-normal text-muted-foreground">{job}</span> {model.name}
      </p>
      <Badge tone={model.host ? "warning" : "success"}>
        {model.host ? <Globe /> : <Lock />} Text {destination(model)}
      </Badge>
    </div>
  );
}

function SavedKey() {
  const { setOwnKey } = useSession();
  return (
    <>
      <div className="flex items-center gap-2 font-medium">
        <KeyRound className="text-primary" /> <span className="flex-1">Your key is in use</span>
        <Button variant="outline" onClick={() => setOwnKey(null)}>
          Remove key
        </Button>
      </div>
      <KeyTerms />
    </>
  );
}
