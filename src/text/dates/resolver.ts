import { addDays, type DateOrder, expandYear, formatDay, formatIsoDate, inferDateOrder } from "./calendar.ts";
import type { DateExpression, DateMatch, Direction } from "./expression.ts";

type Expression<Form> = DateExpression & { readonly form: Form };

const daysByUnit: ReadonlyMap<string, number> = new Map([
  ["min", 1 / 1440],
  ["h", 1 / 24],
  ["d", 1],
  ["wk", 7],
]);
/** A two-digit year is at most this many years after the note's; or `defaultLastYear` if the note has no date. */
const [maxYearDistance, defaultLastYear] = [5, 2039];
/** By direction, from -1: a date without a year is at most this many days after the note's, and less than a year before that. */
const maxDaysAhead = [0, 60, 270];
/** Whatever the tense, a day that is this close after the note's is not that of the year before. */
const minDaysAhead = 14;

/** Gives the dates of one document their values, in ISO 8601 at the precision of the text. */
export class DateResolver {
  /** Midnight UTC of the note's date. */
  private readonly noteDate: Date | undefined;
  private readonly order: DateOrder | undefined;

  /** `noteDate` is YYYY-MM-DD. Unless `isDayFirst`, the order of day and month is the one that `matches` prove. */
  constructor(noteDate: string | undefined, matches: readonly DateMatch[], isDayFirst: boolean) {
    this.noteDate = noteDate === undefined ? undefined : new Date(noteDate);
    this.order = isDayFirst ? "dayFirst" : this.findOrder(matches, noteDate);
  }

  /** `tense` is the direction that the context suggests. Returns undefined if the date is ambiguous, does not exist, or needs a note's date that is missing. */
  resolve({ expression, direction: statedDirection }: DateMatch, tense: Direction): string | undefined {
    const direction = statedDirection || tense;
    // "Last March" is never the note's own month, nor "last summer" its own season.
    const isLast = statedDirection < 0;
    switch (expression.form) {
      case "calendar":
        return this.resolveCalendar(this.reinterpretDay(expression), direction, isLast ? 1 : 0);
      case "numeric":
        return this.resolveNumeric(expression, direction);
      case "offset":
        return this.resolveOffset(expression);
      case "weekday":
        return this.resolveWeekday(expression.weekday, direction);
      case "season":
        return this.resolveCalendar({ month: expression.month }, direction, isLast ? 3 : 0)?.slice(0, 4);
    }
  }

  /** Numeric dates are the first evidence, and dates with a month's name the second. Conflicting evidence gives no order. */
  private findOrder(matches: readonly DateMatch[], noteDate: string | undefined): DateOrder | undefined {
    const [numericOrders, namedOrders] = [new Set<DateOrder>(), new Set<DateOrder>()];
    for (const { expression, hasPreposition } of matches) {
      if (expression.form === "calendar" && expression.order !== undefined && !this.canDayBeYear(expression))
        namedOrders.add(expression.order);
      // Without a year or a preposition, "15/10" may be a score.
      if (expression.form !== "numeric" || (expression.year === undefined && !hasPreposition)) continue;
      const order = inferDateOrder(expression.first, expression.second) ?? this.findNoteDateOrder(expression, noteDate);
      if (order !== undefined) numericOrders.add(order);
    }
    const orders = numericOrders.size > 0 ? numericOrders : namedOrders;
    return orders.size === 1 ? [...orders][0] : undefined;
  }

  /** A date that is the note's own under one order proves that order. */
  private findNoteDateOrder(
    { first, second, year }: Expression<"numeric">,
    noteDate: string | undefined,
  ): DateOrder | undefined {
    if (noteDate === undefined || first === second) return undefined;
    if (this.resolveCalendar({ year, month: second, day: first }, 0) === noteDate) return "dayFirst";
    return this.resolveCalendar({ year, month: first, day: second }, 0) === noteDate ? "monthFirst" : undefined;
  }

  /** Whether the number of "Nov 22" may be a recent year. */
  private canDayBeYear({ year, day = 0, order }: Expression<"calendar">): boolean {
    const yearsBefore = ((this.noteDate?.getUTCFullYear() ?? Number.NaN) % 100) - day;
    return order === "monthFirst" && year === undefined && yearsBefore >= 0 && yearsBefore <= maxYearDistance;
  }

  /** Where the day comes first, "Nov 22" is November 2022. */
  private reinterpretDay(expression: Expression<"calendar">): Expression<"calendar"> {
    if (this.order !== "dayFirst" || !this.canDayBeYear(expression)) return expression;
    return { form: "calendar", year: expression.day, month: expression.month };
  }

  private resolveNumeric({ first, second, year }: Expression<"numeric">, direction: Direction): string | undefined {
    const order = first === second ? "dayFirst" : (inferDateOrder(first, second) ?? this.order);
    if (order === undefined) return undefined;
    if (order === "dayFirst") return this.resolveCalendar({ year, month: second, day: first }, direction);
    // Where the day comes first, "03/19" is March 2019.
    const isMonthAndYear = year === undefined && this.order === "dayFirst";
    return this.resolveCalendar(
      isMonthAndYear ? { year: second, month: first } : { year, month: first, day: second },
      direction,
    );
  }

  private resolveCalendar(
    { year, month, day }: Omit<Expression<"calendar">, "form">,
    direction: Direction,
    minMonthsBefore = 0,
  ): string | undefined {
    const { noteDate } = this;
    if (year !== undefined) {
      const lastYear = noteDate === undefined ? defaultLastYear : noteDate.getUTCFullYear() + maxYearDistance;
      return formatIsoDate(year < 100 ? expandYear(year, lastYear) : year, month, day);
    }
    if (noteDate === undefined || month === undefined) return undefined;
    const latest = addDays(noteDate, Math.max(maxDaysAhead[direction + 1], day === undefined ? 0 : minDaysAhead));
    const lastYear = latest.getUTCFullYear();
    const isTooLate = Date.UTC(lastYear, month - 1 + minMonthsBefore, day ?? 1) > latest.getTime();
    return formatIsoDate(lastYear - Number(isTooLate), month, day);
  }

  private resolveOffset({ count, unit }: Expression<"offset">): string | undefined {
    const { noteDate } = this;
    if (noteDate === undefined) return undefined;
    if (unit !== "mo" && unit !== "a")
      return formatDay(addDays(noteDate, Math.trunc(count * (daysByUnit.get(unit) ?? Number.NaN))));
    const monthIndex =
      12 * noteDate.getUTCFullYear() + noteDate.getUTCMonth() + Math.trunc(unit === "a" ? 12 * count : count);
    return formatIsoDate(Math.floor(monthIndex / 12), unit === "a" ? undefined : (monthIndex % 12) + 1);
  }

  private resolveWeekday(weekday: number, direction: Direction): string | undefined {
    const { noteDate } = this;
    if (noteDate === undefined || direction === 0) return undefined;
    const dayCount = (direction * (weekday - noteDate.getUTCDay()) + 7) % 7 || 7;
    return formatDay(addDays(noteDate, direction * dayCount));
  }
}
