import { Suspense } from "react";

import { History } from "@/history/history";

export const metadata = { title: "History" };

export default function Page() {
  return (
    <Suspense>
      <History />
    </Suspense>
  );
}
