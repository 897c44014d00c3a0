import type { ReactNode } from "react";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Card, Page, Tabs } from "../../ui/layout";
import { type Column, LiveTable } from "../../ui/Table";

const TABS = { "/nodes": "Nodes", "/tokens": "Tokens", "/settings": "Settings" };

export function Server({
  tab,
  actions,
  children,
}: {
  tab: keyof typeof TABS;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <Page title="Server" actions={actions}>
      <Tabs label="The server" tabs={TABS} current={tab} />
      {children}
    </Page>
  );
}

export function SettingValue({ value }: Schema["Setting"]): ReactNode {
  const text = [value ?? []].flat().join(", ");
  return text ? <code>{text}</code> : <span className="muted">Not set</span>;
}

const COLUMNS: Column<Schema["Setting"]>[] = [
  ["Setting", ({ key }) => key],
  ["Value", SettingValue, "wide"],
  ["From", ({ source }) => source],
];

export function Settings(): ReactNode {
  return (
    <Server tab="/settings">
      <Card title="Settings of this node">
        <LiveTable
          from={useGet("/settings", {}, { every: false })}
          columns={COLUMNS}
          keyOf={({ key }) => key}
          empty="It has none."
        />
      </Card>
    </Server>
  );
}
