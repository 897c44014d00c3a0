import type { ReactNode } from "react";
import { useAll } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link } from "../../app/location";
import { DeleteButton } from "../../editors/Editor";
import { SearchEditor } from "../../editors/hospital";
import { Action } from "../../ui/dialogs";
import { inWords } from "../../ui/Filters";
import { words } from "../../ui/format";
import { Card } from "../../ui/layout";
import { type Column, LiveTable } from "../../ui/Table";
import { Hospital } from "./Hospital";

type Search = Schema["SavedSearch"];

export function SaveSearch({ search }: { search: Schema["SearchDefinition"] }): ReactNode {
  return <Action opens={<SearchEditor start={search} />}>Save this search</Action>;
}

const listOf = ({ settings }: Search): "faults" | "instances" | "jobs" =>
  settings.faults ? "faults" : settings.instances ? "instances" : "jobs";

const COLUMNS: Column<Search>[] = [
  [
    "Search",
    (search) => (
      <Link to={`/${listOf(search)}`} choices={search.settings[listOf(search)] ?? {}}>
        {search.name}
      </Link>
    ),
  ],
  ["Finds", (search) => words(listOf(search))],
  ["With", (search) => inWords(search.settings[listOf(search)] ?? {}) || "No filter", "wide"],
  [
    "Actions",
    ({ name }) => (
      <DeleteButton
        kind="search"
        plural="searches"
        name={name}
        effect="Alerts and schedules that name it stop working."
      />
    ),
    "actions",
  ],
];

export function Searches(): ReactNode {
  return (
    <Hospital tab="/searches">
      <Card title="Saved searches">
        <LiveTable
          from={useAll("/searches", {})}
          columns={COLUMNS}
          keyOf={({ name }) => name}
          empty="There is none yet. Filter a list of faults, instances or jobs, and choose Save this search."
        />
      </Card>
    </Hospital>
  );
}
