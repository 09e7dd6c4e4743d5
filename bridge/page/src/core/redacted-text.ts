// Text is matched as a reply would show it, so that a match never confirms a part of a secret. Only the hub knows what
// is one. It is asked when a match touches a word that could be, and the command then runs again.

import type { Texts } from "@wire/link";

/** Thrown until the hub has answered. */
export const AWAITING_REDACTION = "The matching text is still being checked for secrets. Try again.";
/** Enough of what comes before a word to hold its name. */
const CONTEXT = 40;
const MAX_WORD = 2000;

/** What the hub made of a word, by the word with its context. */
const answers = new Map<string, string>();
const questions = new Map<number, (texts: string[]) => void>();
let ask = (_question: Texts): void => {};
let answered: Promise<void> | undefined;
let count = 0;

export function askThrough(sender: typeof ask): void {
  ask = sender;
}

export function takeAnswer({ id, texts }: Texts): void {
  questions.get(id)?.(texts);
  questions.delete(id);
}

/** The hub may have learned a secret since the last command. */
export function forgetAnswers(): void {
  answers.clear();
}

/** Changes with each question to the hub, and resolves with its answer. */
export function latestAnswer(): Promise<void> | undefined {
  return answered;
}

/** The texts, with a mark in place of each secret in which `wanted` could start or end. */
export function redacted(texts: string[], wanted: string): string[] {
  const words = wanted.toLowerCase().split(" ");
  const ends = [words[0], words.at(-1)] as string[];
  const unknown = new Set<string>();
  const results = texts.map((text) =>
    text.replace(/\S{6,}/g, (word, at: number) => {
      const isOpaque = word.length >= 16 || /\d/.test(word);
      if (!isOpaque || !ends.some((end) => word.toLowerCase().includes(end))) return word;
      const question = text.slice(Math.max(0, at - CONTEXT), at + Math.min(word.length, MAX_WORD));
      if (!answers.has(question)) unknown.add(question);
      return (answers.get(question) ?? "") + word.slice(MAX_WORD);
    }),
  );
  if (unknown.size === 0) return results;
  const asked = [...unknown];
  answered = new Promise((resolve) => {
    questions.set(++count, (replies) => {
      for (const [index, question] of asked.entries()) answers.set(question, replies[index]?.split(/\s/).at(-1) ?? "");
      resolve();
    });
  });
  ask({ id: count, texts: asked });
  throw new Error(AWAITING_REDACTION);
}
