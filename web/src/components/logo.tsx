import Image from "next/image";

export function Logo() {
  return (
    <span className="flex items-center gap-2.5 font-serif text-[1.375rem] font-medium tracking-tight">
      <Image src="/icon.svg" alt="" width={28} height={28} unoptimized />
      planlearn
    </span>
  );
}
