export * from "../../files/lenient.ts";
