import { checkOptionsObject } from '@x/options';
import { inspect } from '@x/platform';

export interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
}

export const aBoolean: Rule = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };

export const aFraction: Rule = {
  expected: 'a number from 0 to below 1',
  accepts: (value) => typeof value === 'number' && value >= 0 && value < 1,
};

export const anInteger: Rule = { expected: 'a whole number', accepts: Number.isInteger };

export const anIntegerFrom = (least: number): Rule => ({
  expected: `a whole number of ${least} or more`,
  accepts: (value) => Number.isInteger(value) && (value as number) >= least,
});

export function checkOptions(who: string, options: object, rules: Record<string, Rule>): void {
  checkOptionsObject(who, options, Object.keys(rules));
  for (const [name, value] of Object.entries(options)) {
    const rule = rules[name]!;
    if (value !== undefined && !rule.accepts(value)) {
      throw new RangeError(`${who}: ${name} must be ${rule.expected}, but is ${inspect(value)}.`);
    }
  }
}
