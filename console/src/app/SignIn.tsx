import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useEffect } from "react";
import { cache, useClient } from "../api/queries";
import type { Body } from "../api/types";
import { Problem } from "../ui/states";

/** The code of a one-time link is in the fragment, which no server or proxy logs. */
export function linkCode(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("sign-in");
}

export function SignIn({ onSignedIn }: { onSignedIn: () => void }): ReactNode {
  const client = useClient();
  const { mutate, error, isPending } = useMutation({
    mutationFn: (proof: Body<"post", "/session">) => client.post("/session", {}, proof),
    onSuccess: () => {
      cache.clear();
      onSignedIn();
    },
  });
  useEffect(() => {
    const link = linkCode();
    if (!link) return;
    history.replaceState(null, "", location.pathname + location.search);
    mutate({ link });
  }, [mutate]);
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    mutate({ token: `${new FormData(event.currentTarget).get("token")}`.trim() });
  };
  return (
    <main className="sign-in">
      <title>Sign in · Weirgate</title>
      <form className="card" onSubmit={submit}>
        <h1 className="brand">
          <img src="/icon.svg" alt="" /> Weirgate
        </h1>
        <div className="field">
          <label htmlFor="token">Token</label>
          <input id="token" name="token" type="password" autoComplete="current-password" required />
        </div>
        {error && <Problem error={error} />}
        <button type="submit" className="primary" disabled={isPending}>
          Sign in
        </button>
        <p className="muted">
          Or run <code>weirgate console</code>, and open the one-time link that it prints.
        </p>
      </form>
    </main>
  );
}
