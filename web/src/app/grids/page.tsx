import { Suspense } from "react";

import { Grids } from "@/grids/grids";

export const metadata = { title: "Grids" };

export default function Page() {
  return (
    <Suspense>
      <Grids />
    </Suspense>
  );
}
