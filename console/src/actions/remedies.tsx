// The server words each remedy as a command. Here each command that the console can carry out becomes a button.
import type { ReactNode } from "react";
import { split } from "shlex";
import { useClient } from "../api/queries";
import type { Schema } from "../api/types";
import { type Choices, Link, pageOf } from "../app/location";
import { QueueEditor } from "../editors/queues";
import { SubscriptionEditor } from "../editors/subscriptions";
import { Action } from "../ui/dialogs";
import type { Values } from "../ui/fields";
import { withLocalTimes } from "../ui/format";
import { CopyButton } from "../ui/Json";
import { EndBlackoutDialog, RunScheduleDialog } from "./calendars";
import { DeployDialog } from "./deploying";
import { FireDialog, MessageDialog, SuspensionDialog } from "./instances";
import { CloseBreakerDialog, ReleaseDialog, RunNowDialog } from "./jobs";
import { NodeDialog } from "./nodes";
import { PauseDialog, type Reach, ResumeDialog } from "./pauses";
import { PaceDialog, RecoverDialog, SteerDialog } from "./recoveries";
import { RetryDialog } from "./repairs";
import { EnableDialog, MoveDialog } from "./watermarks";

interface Command {
  words: string[];
  /** Both `--queue mail` and `capacity=5`. */
  options: Values;
}

function parse(remedy: string): Command | undefined {
  if (!remedy.startsWith("weirgate ")) return undefined;
  const command: Command = { words: [], options: {} };
  const rest = wordsOf(remedy).slice(1);
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const isSetting = command.words.length === 3 && command.words[1] === "set";
    if (!word.startsWith("--") && !isSetting) command.words.push(word);
    else {
      const [, name = "", value] = /^-*([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      command.options[name] = value ?? rest.shift();
    }
  }
  // The button knows its namespace already.
  delete command.options.namespace;
  return command;
}

/** Advice that only begins with a command may have a lone quote. */
function wordsOf(text: string): string[] {
  try {
    return split(text);
  } catch {
    return text.split(" ");
  }
}

/** The page of a subject such as `queue mail` or `instance 12 at charge`. */
export function pageAbout(about: string): ReturnType<typeof pageOf> {
  const [kind = "", name] = wordsOf(about);
  return name === undefined ? undefined : pageOf(kind, name);
}

function opening(label: string, dialog: ReactNode): ReactNode {
  return (
    <Action look="primary" opens={dialog}>
      {label}
    </Action>
  );
}

function leading(label: string, to: string, choices?: Choices): ReactNode {
  return (
    <Link className="button primary" to={to} choices={choices}>
      {label}
    </Link>
  );
}

function buttonFor({ words, options }: Command, namespace: string): ReactNode {
  const [noun = "", verb = "", name = "", element = ""] = words;
  const reach = { scope: verb, name: verb === "namespace" ? namespace : name } as Reach;
  // Words in capitals are for a person to fill in.
  const proposed = Object.entries(options).filter(([, value]) => !/^[A-Z]+$/.test(value ?? ""));
  const settings: Values = Object.fromEntries(
    proposed.map(([key, value]) => [key, value === "default" ? undefined : value]),
  );
  const buttons: Record<string, ReactNode> = {
    resume: opening("Resume", <ResumeDialog {...reach} />),
    pause: opening("Pause", <PauseDialog {...reach} />),
    apply: opening("Deploy", <DeployDialog />),
    message: opening("Send the message", <MessageDialog initial={{ name: verb, key: options.key }} />),
    recover: opening("Recover", <RecoverDialog filter={options} />),
    "faults groups": leading("Open the hospital", "/faults"),
    "faults list": leading("See the faults", "/faults", options),
    "faults retry": element ? leading("Open the hospital", "/faults") : opening("Retry", <RetryDialog id={name} />),
    "jobs run-now": opening("Run now", <RunNowDialog id={name} />),
    "jobs release": opening("Release", <ReleaseDialog id={name} />),
    "queues set": opening("Change the limits", <QueueEditor name={name} proposed={settings} />),
    "queues close-breaker": opening("Close the breaker", <CloseBreakerDialog queue={name} />),
    "queues list": leading("See the queues", "/queues"),
    "instances list": leading("See the instances", "/instances", options),
    "instances resume": opening("Resume", <SuspensionDialog id={name} verb="resume" />),
    "instances fire": opening("Fire the timer", <FireDialog id={name} element={element} />),
    "blackouts end": opening("End the blackout", <EndBlackoutDialog name={name} />),
    "schedules run": opening("Run now", <RunScheduleDialog name={name} />),
    "recoveries resume": opening("Resume", <SteerDialog id={name} verb="resume" />),
    "recoveries cancel": opening("Cancel the recovery", <SteerDialog id={name} verb="cancel" />),
    "recoveries pace": opening("Change the pace", <PaceDialog id={name} />),
    "subscriptions enable": opening("Enable", <EnableDialog name={name} />),
    "subscriptions skip": opening("Skip forward", <MoveDialog name={name} direction="skip" />),
    "subscriptions set": opening("Edit the subscription", <SubscriptionEditor name={name} proposed={settings} />),
    "subscriptions list": leading("See the subscriptions", "/subscriptions"),
    "nodes enable": opening("Enable", <NodeDialog node={name} verb="enable" />),
    "nodes list": leading("See the nodes", "/nodes"),
    "alerts show": leading("See the alert", "/alerts"),
    why: leading("See why", "/search", { q: verb }),
  };
  return buttons[`${noun} ${verb}`] ?? buttons[noun];
}

/** One finding of the doctor, or one reason of `why`. */
export function Remedied({
  cause,
  label,
  children,
}: {
  cause: Schema["Cause"];
  label: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const { namespace } = useClient();
  const { about, detail, remedy } = cause;
  const command = parse(remedy);
  const found = pageAbout(about);
  const page = found?.to === location.pathname ? undefined : found;
  const button = command && buttonFor(command, namespace);
  return (
    <li className="cause">
      <div>{label}</div>
      <div>
        <strong>{page ? <Link {...page}>{about}</Link> : about}</strong>
        <p>{withLocalTimes(detail)}</p>
        {children}
        <p className="muted row">
          {command ? <code>{remedy}</code> : remedy}
          {command && <CopyButton text={remedy} label="Copy the command" />}
        </p>
      </div>
      {button ??
        (page && (
          <Link className="button" {...page}>
            Open
          </Link>
        ))}
    </li>
  );
}
