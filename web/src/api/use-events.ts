import { createParser, type EventSourceMessage } from "eventsource-parser";
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";

import { useSession } from "@/session/session";

import { refusal, SERVER_URL, userHeader } from "./client";

const RECONNECT_MS = 1000;

interface Listener {
  /** Called on every connection, since things may have changed while there was none. */
  onOpen(signal: AbortSignal): void;
  onEvent(event: EventSourceMessage, signal: AbortSignal): void;
}

/**
 * Follows a stream of server-sent events until `path` is null, reconnecting where it left off.
 * `EventSource` cannot send the user's header, hence `fetch`. Says whether the server is lost.
 */
export function useEvents(path: string | null, listener: Listener) {
  const { user } = useSession();
  const [lost, setLost] = useState(false);
  // A browser gives all tabs six connections to a host between them. Hidden tabs give theirs up.
  const visible = useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden,
    () => false,
  );
  const onOpen = useEffectEvent(listener.onOpen);
  const onEvent = useEffectEvent(listener.onEvent);

  useEffect(() => {
    if (path === null || !visible) return;
    const controller = new AbortController();
    const { signal } = controller;
    const headers = new Headers(userHeader(user));

    async function listen() {
      const response = await fetch(`${SERVER_URL}${path}`, {
        headers,
        signal,
        cache: "no-store",
        credentials: "include",
      });
      if (!response.ok || !response.body) throw await refusal(response);
      setLost(false);
      onOpen(signal);
      const parser = createParser({
        onEvent(event) {
          if (event.id) headers.set("Last-Event-ID", event.id);
          onEvent(event, signal);
        },
      });
      const write = (text: string) => parser.feed(text);
      await response.body
        .pipeThrough(new TextDecoderStream())
        .pipeTo(new WritableStream({ write }));
    }

    async function keepListening() {
      while (!signal.aborted) {
        await listen().catch(() => signal.aborted || setLost(true));
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    }

    void keepListening();
    return () => controller.abort();
  }, [path, user, visible]);

  return lost;
}

function onVisibilityChange(onChange: () => void) {
  document.addEventListener("visibilitychange", onChange);
  return () => document.removeEventListener("visibilitychange", onChange);
}
