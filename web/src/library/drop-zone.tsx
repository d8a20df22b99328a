import { CloudUpload } from "lucide-react";
import { type FileWithPath, useDropzone } from "react-dropzone";

import { useSources } from "@/api/queries";
import type { LibraryState } from "@/api/types";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Progress } from "@/components/ui/progress";
import { cn } from "@/lib/cn";
import { bytes } from "@/lib/format";

import { Namesakes } from "./namesakes";
import { Outcome } from "./receipt";
import { useUpload } from "./use-upload";

/** What is hidden in a folder, such as `.git`, stays on this machine. */
const isVisible = ({ path = "" }: File & Partial<FileWithPath>) => !/[^./]\/\./.test(path);

export function DropZone({ library }: { library: LibraryState }) {
  const { add, sendAgain, leaveUndecided, sent, receipt } = useUpload(library.max_upload_bytes);
  const { data: sources = [] } = useSources();
  // One that has been removed since is not sent again.
  const unread = new Set(sources.flatMap(({ source, reason }) => (reason ? source : [])));
  const locked = receipt?.locked.filter(({ name }) => unread.has(name)) ?? [];
  const { getRootProps, getInputProps, inputRef, isDragActive, open } = useDropzone({
    onDropAccepted: (files) => add(files.filter(isVisible)),
    disabled: sent !== null,
    noClick: true,
    noKeyboard: true,
  });

  // No browser has one dialog for both.
  function choose(what: "files" | "folder") {
    if (inputRef.current) inputRef.current.webkitdirectory = what === "folder";
    open();
  }

  return (
    <>
      <div
        {...getRootProps({ role: "group", "aria-label": "Upload" })}
        className={cn(
          "flex flex-col items-center gap-2 rounded-2xl border-[1.5px] border-dashed border-input bg-card px-6 py-7 text-center transition-colors",
          isDragActive && "border-primary bg-primary-soft",
        )}
      >
        <input {...getInputProps({ "aria-label": "Files to upload" })} hidden />
        <CloudUpload className="size-7 text-primary" />
        <p className="font-serif text-xl">Drop files or folders here</p>
        <div className="max-w-lg text-xs leading-relaxed text-muted-foreground">
          <p>
            Documents, spreadsheets, mail and code, up to {bytes(library.max_upload_bytes)} each
          </p>
          <details>
            <summary className="cursor-pointer py-1">All file types</summary>
            {library.suffixes.join(" ")}
          </details>
        </div>
        <div className="mt-1 flex flex-wrap justify-center gap-2">
          <Button variant="outline" disabled={sent !== null} onClick={() => choose("files")}>
            Choose files
          </Button>
          <Button variant="outline" disabled={sent !== null} onClick={() => choose("folder")}>
            Choose a folder
          </Button>
        </div>
      </div>
      {sent !== null && (
        <Progress label={sent < 1 ? "Uploading" : "Uploaded. Reading the files…"} share={sent} />
      )}
      {receipt && <Outcome {...receipt} />}
      {locked.length > 0 && sent === null && (
        <Unlock onPassword={(password) => sendAgain(locked, { sameName: "replace", password })} />
      )}
      {receipt && receipt.undecided.length > 0 && (
        <Namesakes
          files={receipt.undecided}
          busy={sent !== null}
          error={receipt.error}
          onDecide={sendAgain}
          onLeave={leaveUndecided}
        />
      )}
    </>
  );
}

function Unlock({ onPassword }: { onPassword: (password: string) => void }) {
  return (
    <form
      className="flex gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onPassword(String(new FormData(event.currentTarget).get("password")));
      }}
    >
      <Input
        required
        type="password"
        name="password"
        autoComplete="off"
        aria-label="Password of the locked files"
        placeholder="Password of the locked files. It is not kept."
      />
      <Button type="submit" variant="outline">
        Unlock
      </Button>
    </form>
  );
}
