import { Wording } from "@/memory/wording";

/** A tool's arguments, without those that were left empty. A for_each has calls among them. */
export function Arguments({ args }: { args: object }) {
  return Object.entries(args).map(([name, value]: [string, unknown]) => {
    const items = [value].flat().filter((item) => item !== null && item !== "");
    if (items.length === 0) return null;
    return (
      <div key={name}>
        <span className="text-muted-foreground">{name}: </span>
        {items.every((item) => item instanceof Object) ? (
          items.map((item, index) => (
            <div key={index} className="border-l pl-3">
              <Arguments args={item} />
            </div>
          ))
        ) : (
          <Wording text={items.join(", ")} />
        )}
      </div>
    );
  });
}
