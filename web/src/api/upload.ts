import { refusal, SERVER_URL, unreachable, userHeader } from "./client";
import type { SameName, Uploaded } from "./types";

/** A file, and the name that it is to have. With no `file`, it is only listed as too large. */
export interface Sending {
  name: string;
  file: File | null;
}

export interface Terms {
  sameName: SameName;
  password?: string;
}

/** Sends files in one request. `fetch` cannot tell how much has gone, hence XMLHttpRequest. */
export function upload(
  user: string,
  files: Sending[],
  { sameName, password }: Terms,
  onSent: (share: number) => void,
) {
  const form = new FormData();
  for (const { name, file } of files) {
    if (file) form.append("files", file, name);
    else form.append("too_large", name);
  }
  form.append("same_name", sameName);
  if (password) form.append("password", password);

  return new Promise<Uploaded>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `${SERVER_URL}/api/v1/sources`);
    request.withCredentials = true;
    for (const header of Object.entries(userHeader(user))) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onSent(loaded / total);
    request.onerror = () => reject(unreachable());
    request.onload = async () => {
      const response = new Response(request.responseText, { status: request.status });
      if (response.ok) resolve(response.json());
      else reject(await refusal(response));
    };
    request.send(form);
  });
}
