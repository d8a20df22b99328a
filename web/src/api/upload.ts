import type { FileWithPath } from "react-dropzone";

import { refusal, SERVER_URL, unreachable, userHeader } from "./client";
import type { Added } from "./types";

/** Sends files in one request. `fetch` cannot tell how much has gone, hence XMLHttpRequest. */
export function upload(
  user: string,
  files: (File & Partial<FileWithPath>)[],
  password: string,
  onSent: (share: number) => void,
) {
  const form = new FormData();
  for (const file of files) form.append("files", file, file.path ?? file.name);
  if (password) form.append("password", password);

  return new Promise<Added>((resolve, reject) => {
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
