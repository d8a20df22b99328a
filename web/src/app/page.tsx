import { Suspense } from "react";

import { Chat } from "@/chat/chat";

export default function Page() {
  return (
    <Suspense>
      <Chat />
    </Suspense>
  );
}
