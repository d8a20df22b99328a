"use client";

import { Failure } from "@/components/loaded";
import { View } from "@/components/view";

export default function Crashed({ error }: { error: Error }) {
  return (
    <View title="This page failed" about="Your runs are safe on the server.">
      <Failure error={error} onRetry={() => location.reload()} />
    </View>
  );
}
