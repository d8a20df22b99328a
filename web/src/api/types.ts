import type { components } from "./schema";

type Schemas = components["schemas"];

export type Account = Schemas["Account"];
export type Added = Schemas["Added"];
export type Citation = Schemas["Citation"];
export type Curve = Schemas["Curve"];
export type Feedback = NonNullable<Run["feedback"]>;
export type Insight = Schemas["Insight"];
export type LearningChange = Schemas["SettingsChange"];
export type LibraryState = Schemas["LibraryState"];
export type Memory = Schemas["Memory"];
export type MemoryKind = Memory["kind"];
export type ModelInUse = Schemas["ModelInUse"];
export type NewRun = Schemas["NewRun"];
export type PatternStep = Schemas["PatternStep"];
export type Plan = Schemas["Plan"];
export type Point = Schemas["Point"];
export type Practised = Schemas["Practised"];
export type QueryResult = Schemas["QueryResult"];
export type Revision = Schemas["Revision"];
export type Run = Schemas["Run"];
export type Source = Schemas["SourceSummary"];
export type Statement = Schemas["Statement"];
export type Step = Schemas["Step"];
export type Usage = Schemas["Usage"];
export type Stage = NonNullable<Run["stage"]>;
export type Strategy = Run["options"]["strategy"];
