// Finds the expression whose value `evaluate` returns, without running anything.

import { type BlockStatement, type Expression, type Program, parse } from "acorn";

export interface Plan {
  /** Where that expression lies in the code. Empty when there is none. */
  from: number;
  to: number;
  /** Whether the code is one function, which is then called. */
  isFunction: boolean;
}

const OPTIONS = { ecmaVersion: "latest", allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true } as const;

export function planFor(code: string): Plan {
  // As an expression first, so that `{a: 1}` is an object and not a block.
  const whole = asExpression(code.trimEnd().replace(/;$/, ""));
  if (whole) return { from: whole.start - 1, to: whole.end - 1, isFunction: whole.type.endsWith("FunctionExpression") };
  try {
    const { start, end } = finalExpression(parse(code, { ...OPTIONS, preserveParens: true })) ?? { start: 0, end: 0 };
    return { from: start, to: end, isFunction: false };
  } catch (error) {
    throw new Error(`The code is not valid JavaScript: ${(error as Error).message}. Nothing was run.`);
  }
}

function finalExpression({ body }: Program | BlockStatement): Expression | undefined {
  const last = body.findLast(({ type }) => type !== "EmptyStatement");
  if (last?.type === "BlockStatement") return finalExpression(last);
  return last?.type === "ExpressionStatement" ? last.expression : undefined;
}

function asExpression(code: string): Expression | undefined {
  try {
    const [only, ...others] = parse(`(${code}\n)`, { ...OPTIONS, preserveParens: true }).body;
    const outer = others.length === 0 && only?.type === "ExpressionStatement" ? only.expression : undefined;
    return outer?.type === "ParenthesizedExpression" ? outer.expression : undefined;
  } catch {
    return undefined;
  }
}
