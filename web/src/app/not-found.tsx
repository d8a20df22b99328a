import { Compass } from "lucide-react";

import { Empty } from "@/components/empty";
import { View } from "@/components/view";

export default function NotFound() {
  return (
    <View title="Not found">
      <Empty
        icon={Compass}
        title="There is no page at this address"
        link={{ href: "/", label: "Ask a question" }}
      />
    </View>
  );
}
