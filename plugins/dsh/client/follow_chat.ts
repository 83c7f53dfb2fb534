/// <reference lib="dom" />

/**
 * DSH follows a conversation's end until the reader scrolls. When a card grows, the browser's scroll anchoring moves the
 * page, which DSH takes for the reader, and the result stays out of sight. Its button shows that the reader is above.
 */
const RULE = '[data-conversation-scroll]:not(:has([class*="toBottom"])) { overflow-anchor: none }';

export function keepChatFollowing(): () => void {
  const style = document.head.appendChild(Object.assign(document.createElement("style"), { textContent: RULE }));
  return () => style.remove();
}
