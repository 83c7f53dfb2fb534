import type { Card } from "../../server/common/card.ts";
import type { Rewound } from "../../server/common/rewound.ts";
import type { Language } from "../kit/context.ts";
import { rewindText } from "../kit/notebook/rewind_text.ts";
import { describeMoment, outcomeLines, type Wording } from "../kit/notebook/rewind_words.ts";
import { remark } from "./parts.ts";

/** What a call brought back of the variables. Cells are numbered as they were then, like the card's others. */
export function restorationRemarks({ resumed, rewound = [] }: Card, language: Language): unknown[] {
  const text = rewindText(language);
  const wording: Wording = { language, numberOf: (_, index = -1) => index + 1 };
  const say = (headline: string, outcome: Rewound) => remark([headline, ...outcomeLines(wording, outcome)].join(" "));
  return [
    ...resumed ? [say(text.resumedThen, resumed)] : [],
    ...rewound.map((one) =>
      say(one.to.kind === "discarded" ? text.discarded : text.rewound(describeMoment(wording, one.to)), one)
    ),
  ];
}
