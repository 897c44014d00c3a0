// The types of each route, as the OpenAPI document has them.
import type { components, paths } from "../../../clients/typescript/src/generated/api";

export type Schema = components["schemas"];
export type Method = "get" | "post" | "put" | "patch" | "delete";

type Short<Path> = Path extends `/api/v1${infer Rest}` ? Rest : never;
type Paths = { [Path in keyof paths as Short<Path>]: paths[Path] };
type Given<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;
type Flat<T> = { [Name in keyof T]: T[Name] };
type Operation<M extends Method, R> = R extends keyof Paths ? Paths[R][M] : never;

export type Route<M extends Method> = keyof {
  [R in keyof Paths as Paths[R][M] extends { responses: unknown } ? R : never]: never;
} &
  string;

/** Those of the path and of the query. */
export type Params<M extends Method, R> =
  Operation<M, R> extends { parameters: { path?: infer Path; query?: infer Query } }
    ? Flat<Given<Path> & Given<Query>>
    : never;

export type Body<M extends Method, R> =
  Operation<M, R> extends { requestBody?: { content: infer Content } } ? Content[keyof Content] | FormData : never;

export type Answer<M extends Method, R> =
  Operation<M, R> extends { responses: { 200: { content: infer Content } } }
    ? Content extends { "application/json": infer Json }
      ? Json
      : Content[keyof Content]
    : undefined;

export type Item<R> = Answer<"get", R> extends { items: (infer T)[] } ? T : never;
