// Who is signed in, and whether the server is there.
import { useQuery } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Client, DEFAULT_NAMESPACE, isRefusal } from "../api/client";
import { cache, Namespace } from "../api/queries";
import { DialogStage } from "../ui/dialogs";
import { clockTime } from "../ui/format";
import { Problem } from "../ui/states";
import { useChosenNamespace } from "./namespaces";
import { Shell } from "./Shell";
import { linkCode, SignIn } from "./SignIn";
import { Session } from "./session";

const client = new Client(DEFAULT_NAMESPACE);
const PULSE_MS = 2000;

function InNamespace({ children }: { children: ReactNode }): ReactNode {
  return <Namespace value={useChosenNamespace()}>{children}</Namespace>;
}

function SignedIn({ onSignedOut }: { onSignedOut: () => void }): ReactNode {
  const { data, error, dataUpdatedAt } = useQuery({
    queryKey: ["session"],
    queryFn: () => client.get("/session", {}),
    refetchInterval: PULSE_MS,
  });
  const isSignedOut = isRefusal(error, 401);
  const wasAway = useRef(false);
  useEffect(() => {
    if (isSignedOut) onSignedOut();
    if (wasAway.current && !error) void cache.invalidateQueries();
    wasAway.current = !!error;
  }, [error, isSignedOut, onSignedOut]);
  if (isSignedOut) return null;
  if (!data)
    return (
      <main className="sign-in">
        {error ? <Problem error={error} /> : <output className="loading">Loading…</output>}
      </main>
    );
  const banner = error && (
    <p className="offline" role="alert">
      <Unplug /> {error.message} What you see is from {clockTime(dataUpdatedAt)}.
    </p>
  );
  return (
    <Session value={data}>
      <InNamespace>
        <DialogStage>
          <Shell banner={banner} onSignOut={() => client.send("delete", "/session", {}).then(onSignedOut)} />
        </DialogStage>
      </InNamespace>
    </Session>
  );
}

export function App(): ReactNode {
  const [mustSignIn, setMustSignIn] = useState(linkCode() !== null);
  useEffect(() => {
    // A link that is pasted into an open tab changes only the fragment.
    const followLink = (): void => void (linkCode() && location.reload());
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, []);
  return mustSignIn ? (
    <SignIn onSignedIn={() => setMustSignIn(false)} />
  ) : (
    <SignedIn onSignedOut={() => setMustSignIn(true)} />
  );
}
