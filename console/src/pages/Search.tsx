// What the search box finds: an id of any namespace, a name, or a business key.
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { pageAbout } from "../actions/remedies";
import { WhyCard } from "../actions/why";
import { type Client, isRefusal } from "../api/client";
import { Namespace, useClient, useLive } from "../api/queries";
import type { Schema } from "../api/types";
import { Link, useGo, useView } from "../app/location";
import { Card, Page } from "../ui/layout";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";

interface Found {
  /** Such as `job 12 (waiting)`. */
  subjects: string[];
  reasons: Schema["Cause"][];
  namespace: string;
}

async function find(client: Client, what: string): Promise<Found> {
  const none = (error: Error): undefined | Promise<never> =>
    isRefusal(error, 404) ? undefined : Promise.reject(error);
  const [why, instances, jobs] = await Promise.all([
    client.get("/why/{what}", { what }).catch(none),
    client.get("/instances", { business_key: what, limit: 20 }).catch(none),
    client.get("/jobs", { business_key: what, limit: 20 }).catch(none),
  ]);
  const withKey = [
    ...(instances?.items ?? []).map(({ id, state, process }) => `instance ${id} of ${process} (${state})`),
    ...(jobs?.items ?? [])
      .filter(({ task }) => !task)
      .map(({ id, state, queue }) => `job ${id} of ${queue} (${state})`),
  ];
  // An id of another namespace counts only if this one has nothing by that name.
  if (why && why.namespace !== client.namespace && withKey.length === 0) return why;
  const own = why?.namespace === client.namespace ? why : undefined;
  const once = new Map(
    [...(own?.subjects ?? []), ...withKey].map((subject) => [pageAbout(subject)?.to ?? subject, subject]),
  );
  return { subjects: [...once.values()], reasons: own?.reasons ?? [], namespace: client.namespace };
}

function Results({ subjects, reasons }: Found): ReactNode {
  const go = useGo();
  const only = subjects.length === 1 ? pageAbout(subjects[0] ?? "")?.to : undefined;
  const leave = useEffectEvent((to: string) => go(to, {}, { replace: true }));
  useEffect(() => void (only && leave(only)), [only]);
  const linked = (subject: string): ReactNode => {
    const page = pageAbout(subject);
    return page ? <Link {...page}>{subject}</Link> : subject;
  };
  return (
    <>
      <Card title="Results">
        <Table
          rows={subjects}
          columns={[["Found", linked, "wide"]]}
          keyOf={String}
          empty="Nothing has that id, name or business key. It must be whole, and names and keys are sought in this namespace only."
        />
      </Card>
      <WhyCard causes={reasons} />
    </>
  );
}

export function Search(): ReactNode {
  const [{ q = "" }] = useView();
  const { namespace } = useClient();
  const found = useLive(["search", q], (client) => find(client, q), { every: false });
  return (
    <Page title={`Search: ${q}`}>
      <Loaded from={found}>
        {(data) => (
          <Namespace value={data.namespace ?? namespace}>
            <Results {...data} />
          </Namespace>
        )}
      </Loaded>
    </Page>
  );
}
