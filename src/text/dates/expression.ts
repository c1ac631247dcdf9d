import type { DateOrder } from "./calendar.ts";

/** The sign of a date's offset from the note's date. 0 if the text does not give it. */
export type Direction = -1 | 0 | 1;

/** A date as the text writes it. A `year` below 100 lacks its century. */
export type DateExpression =
  /** "2019", "March", "3 March 2019". */
  | {
      readonly form: "calendar";
      readonly year?: number;
      readonly month?: number;
      readonly day?: number;
      readonly order?: DateOrder;
    }
  /** "03/04" and "03/04/19", in which either number may be the day. */
  | { readonly form: "numeric"; readonly first: number; readonly second: number; readonly year?: number }
  /** A signed number of a UCUM time unit. `count` is NaN for "a few days ago". */
  | { readonly form: "offset"; readonly count: number; readonly unit: string }
  /** `weekday` is 0 for Sunday. */
  | { readonly form: "weekday"; readonly weekday: number }
  | { readonly form: "season"; readonly month: number };

export interface ExpressionMatch {
  readonly expression: DateExpression;
  /** The index of the lexeme after the expression. */
  readonly end: number;
}

/** The lexemes `[start, end)`. Those of a calendar date exclude its preposition. */
export interface DateMatch extends ExpressionMatch {
  readonly start: number;
  readonly direction: Direction;
  readonly boundary: "start" | "end" | undefined;
  readonly hasPreposition: boolean;
}
