/** Only those of European scripts. In Japanese or Hindi, a mark makes another letter. */
const ACCENTS = /[\u0300-\u036f]/g;
/** Letters that Unicode does not take apart. */
const SPELLED: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const UNSPELLED = new RegExp(`[${Object.keys(SPELLED).join("")}]`, "g");

/** What a search compares: text without case, accents or full-width forms, so that "cafe" finds "Café". */
export function foldText(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(ACCENTS, "").replace(UNSPELLED, (letter) => SPELLED[letter])
    .normalize();
}
