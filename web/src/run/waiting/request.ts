import type { components } from "@/api/schema";
import type { Run } from "@/api/types";

type AnyRequest = NonNullable<Run["waiting_for"]>;

export type RequestOf<Kind extends AnyRequest["kind"]> = Extract<AnyRequest, { kind: Kind }>;
export type Script = RequestOf<"plan">["plan"];
export type Reply = components["schemas"]["KeyedReply"];

export interface Replying {
  /** Under which to keep what is typed for this request, until it is sent. */
  name: string;
  /** Sends a reply to the request that is shown. */
  reply(reply: Reply): void;
  busy: boolean;
}
