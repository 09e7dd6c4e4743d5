// evaluate.

import type { Evaluate, Evaluation } from "@wire/reading";
import { reportStored } from "../capture/secrets";
import { hubUrl } from "../core/address";
import type { CommandContext } from "../core/feature";
import { clearTimer, now, setTimer } from "../core/native";
import { findAll } from "../dom/find";
import { secretsIn } from "../dom/secrets";
import { serialize } from "../values/serialize";
import type { Plan } from "./syntax";

type Runnable = () => Promise<unknown>;

/** Leaves time to say that the promise is pending, before the hub calls the page unresponsive. */
const ANSWER_MARGIN_MS = 750;
const AsyncFunction = (async () => {}).constructor as new (body: string) => Runnable;

/** Each attempt at a forbidden eval is a violation that the app may report, so there is only one. */
let evalIsForbidden = false;

export async function evaluate({ code, script }: Evaluate, { expires }: CommandContext): Promise<Evaluation> {
  const plan = (await import("./syntax")).planFor(code);
  const run = compile(code, plan) ?? (await load(script, plan));
  if (now() >= expires) throw new Error("The code was not run in time.");
  // Taken before and after, since the code may read a field or a stored value and then clear it.
  const fieldSecrets = (): string[] => {
    reportStored();
    return secretsIn(findAll("input,textarea"));
  };
  const before = fieldSecrets();
  const outcome = (threw: boolean) => (result: unknown) => ({
    value: result === undefined ? undefined : serialize([result])[0],
    threw,
    secrets: [...new Set([...before, ...fieldSecrets()])],
  });

  let timer: number | undefined;
  const tooLate = new Promise<never>((_, reject) => {
    const problem = "The code ran, but what it awaits is still pending after 9 s. Return sooner, or use wait_for.";
    timer = setTimer(() => reject(new Error(problem)), expires - now() - ANSWER_MARGIN_MS);
  });
  const result = run().then((value) => (plan.isFunction ? (value as Runnable)() : value));
  return Promise.race([result.then(outcome(false), outcome(true)), tooLate]).finally(() => clearTimer(timer));
}

function compile(code: string, { from, to }: Plan): Runnable | undefined {
  if (evalIsForbidden) return undefined;
  try {
    const result = from < to ? `;return (${code.slice(from, to)}\n)` : "";
    return new AsyncFunction(`${code.slice(0, from)}${result}${code.slice(to)}`);
  } catch (error) {
    if ((error as Error).name === "SyntaxError") throw new Error(`The code is not valid JavaScript (${error}).`);
    evalIsForbidden = true;
    return undefined;
  }
}

async function load(script: string, { from, to }: Plan): Promise<Runnable> {
  try {
    return (await import(`${hubUrl}/tabwire/evaluate/${script}/${from}/${to}.js`)).default;
  } catch (error) {
    throw new Error(
      `The page's Content-Security-Policy forbids eval, and the code did not load as a module (${error}). Open the app through the proxy tool, or add 'unsafe-eval' to its script-src.`,
    );
  }
}
