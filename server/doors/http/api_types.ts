/** The JSON API's types, made from the operations. This file holds only types. */
import type * as z from "zod";
import type { AnyOperation } from "../../operations/mod.ts";

/** A value as it comes out of JSON. */
type Wire<T> = T extends { toJSON(): infer Json } ? Json
  : T extends readonly (infer Item)[] ? Wire<Item>[]
  : T extends object ? { [Key in keyof T]: Wire<T[Key]> }
  : T;

export type ApiName = AnyOperation["name"];

type Named<Name extends ApiName> = Extract<AnyOperation, { name: Name }>;

export type ApiInput<Name extends ApiName> = z.input<Named<Name>["input"]>;
export type ApiOutput<Name extends ApiName> = Wire<Awaited<ReturnType<Named<Name>["run"]>>>;
