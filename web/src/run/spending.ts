import type { Usage } from "@/api/types";
import { counted, dollars, duration } from "@/lib/format";

/** Time, tokens, calls and cost in one line. */
export function spending(usage: Usage) {
  const tokens = counted(usage.input_tokens + usage.output_tokens, "token");
  return [
    duration(usage.seconds),
    usage.estimated ? `about ${tokens}` : tokens,
    counted(usage.model_calls, "model call"),
    ...(usage.cost_usd ? [dollars(usage.cost_usd)] : []),
  ].join(" · ");
}
