// Names for the generated wire types.
import type { components, paths } from "./generated/api.js";

type Schemas = components["schemas"];
type Query<Path extends keyof paths> = paths[Path] extends { get: { parameters: { query?: infer Fields } } }
  ? Omit<NonNullable<Fields>, "namespace">
  : never;

export interface Page<T> {
  items: T[];
  /** Pass it as `cursor` to get the next page; null on the last one. */
  next: string | null;
}

export type Paging = Query<"/api/v1/queues">;
export type JobFilter = Query<"/api/v1/jobs">;
export type InstanceFilter = Query<"/api/v1/instances">;
export type FaultFilter = Query<"/api/v1/faults">;
export type FaultGrouping = Query<"/api/v1/faults/groups">;
export type RecoveryFilter = Query<"/api/v1/recoveries">;
export type AuditFilter = Query<"/api/v1/audit">;
export type EventFilter = Query<"/api/v1/events">;
export type SubscriptionFilter = Query<"/api/v1/subscriptions">;

export type Alert = Schemas["Alert"];
export type AlertDefinition = Schemas["AlertDefinition"];
export type Appended = Schemas["Appended"];
export type Applied = Schemas["Applied"];
export type AtomicCommand = Schemas["AtomicCommand"];
export type AtomicResults = Schemas["AtomicResults"];
export type AuditEntry = Schemas["AuditEntry"];
export type Blackout = Schemas["Blackout"];
export type BlackoutDefinition = Schemas["BlackoutDefinition"];
export type Channel = Schemas["Channel"];
export type ChannelDefinition = Schemas["ChannelDefinition"];
export type Checkup = Schemas["Checkup"];
export type CloudEvent = Schemas["CloudEvent"];
export type Duration = Schemas["Duration"];
export type Enable = Schemas["Enable"];
export type Fault = Schemas["Fault"];
export type FaultGroups = Schemas["FaultGroups"];
export type FileProblem = Schemas["FileProblem"];
export type GoBack = Schemas["GoBack"];
export type Held = Schemas["Held"];
export type Id = Schemas["Id"];
export type Ids = Schemas["Ids"];
export type Instance = Schemas["Instance"];
export type InstanceDetail = Schemas["InstanceDetail"];
export type Job = Schemas["Job"];
export type JobResult = Schemas["JobResult"];
export type LeaseRequest = Schemas["LeaseRequest"];
export type Leased = Schemas["Leased"];
export type LeasedJob = Schemas["LeasedJob"];
export type Namespace = Schemas["Namespace"];
export type NewInstance = Schemas["NewInstance"];
export type NewJob = Schemas["NewJob"];
export type NewToken = Schemas["NewToken"];
export type NewMessage = Schemas["NewMessage"];
export type NewPause = Schemas["NewPause"];
export type NewRecovery = Schemas["NewRecovery"];
export type Pause = Schemas["Pause"];
export type Policy = Schemas["Policy"];
export type PolicyDefinition = Schemas["PolicyDefinition"];
export type Problem = Schemas["Problem"];
export type Process = Schemas["Process"];
export type ProcessVersion = Schemas["ProcessVersion"];
export type Published = Schemas["Published"];
export type PublishedMessage = Schemas["PublishedMessage"];
export type Queue = Schemas["Queue"];
export type QueueDefinition = Schemas["QueueDefinition"];
export type Reason = Schemas["Reason"];
export type RecordEvent = Schemas["RecordEvent"];
export type RecordFields = Schemas["RecordFields"];
export type RecordWrite = Schemas["RecordWrite"];
export type Recovery = Schemas["Recovery"];
export type RecoveryBatch = Schemas["RecoveryBatch"];
export type RecoveryItem = Schemas["RecoveryItem"];
export type RecoveryPace = Schemas["RecoveryPace"];
export type RecoveryPreview = Schemas["RecoveryPreview"];
export type Results = Schemas["Results"];
export type Retry = Schemas["Retry"];
export type SavedSearch = Schemas["SavedSearch"];
export type Schedule = Schemas["Schedule"];
export type ScheduleDefinition = Schemas["ScheduleDefinition"];
export type SearchDefinition = Schemas["SearchDefinition"];
export type Skip = Schemas["Skip"];
export type Start = Schemas["Start"];
export type Started = Schemas["Started"];
export type StoredRecord = Schemas["Record"];
export type Subscription = Schemas["Subscription"];
export type SubscriptionDefinition = Schemas["SubscriptionDefinition"];
export type Task = Schemas["Task"];
export type Token = Schemas["Token"];
export type TraceEntry = Schemas["TraceEntry"];
export type Variables = Schemas["Variables"];
export type Verdict = Schemas["Verdict"];
export type Verdicts = Schemas["Verdicts"];
export type WatermarkMove = Schemas["WatermarkMove"];
export type Why = Schemas["Why"];
export type Written = Schemas["Written"];
