import { likeTest } from './sql-like.ts';
import { type Expression, type Token, tokenize } from './sql-tokens.ts';
import { equals, InvalidFilter, isNumeric, type Scalar, type Test } from './subject.ts';

type Known = Exclude<Scalar, undefined>;
type Operator = (a: Known, b: Known) => Scalar;

/** Values of unlike types are in no order. */
function ordering(holds: (a: Known, b: Known) => boolean): Operator {
  return (a, b) => (isNumeric(a) ? isNumeric(b) : typeof a === 'string' && typeof b === 'string') && holds(a, b);
}

function arithmetic(exact?: (a: bigint, b: bigint) => Scalar, inexact?: (a: number, b: number) => number): Operator {
  return (a, b) => {
    if (exact && typeof a === 'bigint' && typeof b === 'bigint') return exact(a, b);
    const result = isNumeric(a) && isNumeric(b) ? inexact?.(Number(a), Number(b)) : undefined;
    return Number.isFinite(result) ? result : undefined;
  };
}

/** `decisive` is the value of either side that settles the matter, whatever the other is. */
function logical(decisive: boolean, left: Expression, right: Expression): Expression {
  return (subject) => {
    const a = left(subject);
    if (a === decisive) return decisive;
    const b = right(subject);
    return b === decisive ? decisive : a === !decisive && b === !decisive ? !decisive : undefined;
  };
}

const COMPARISONS: Record<string, Operator> = {
  '=': equals,
  '<>': (a, b) => !equals(a, b),
  '<': ordering((a, b) => a < b),
  '>': ordering((a, b) => a > b),
  '<=': ordering((a, b) => a <= b),
  '>=': ordering((a, b) => a >= b),
};

const SUMS: Record<string, Operator> = {
  '+': arithmetic(
    (a, b) => a + b,
    (a, b) => a + b,
  ),
  '-': arithmetic(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
};

const PRODUCTS: Record<string, Operator> = {
  '*': arithmetic(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  // As in RabbitMQ, dividing two integers gives a float.
  '/': arithmetic(undefined, (a, b) => a / b),
  '%': arithmetic((a, b) => (b === 0n ? undefined : a % b)),
};

/** An unknown operand makes the result unknown. */
function applied(operator: Operator, left: Expression, right: Expression): Expression {
  return (subject) => {
    const [a, b] = [left(subject), right(subject)];
    return a === undefined || b === undefined ? undefined : operator(a, b);
  };
}

function mapped(operand: Expression, change: (value: Scalar) => Scalar): Expression {
  return (subject) => change(operand(subject));
}

const negated = (operand: Expression): Expression =>
  mapped(operand, (value) => (typeof value === 'boolean' ? !value : undefined));

/** Each method reads one level of precedence, from the loosest, and returns what evaluates it. */
class Parser {
  readonly #tokens: Token[];
  #at = 0;

  constructor(tokens: Token[]) {
    this.#tokens = tokens;
  }

  whole(): Expression {
    const expression = this.#either();
    if (this.#at < this.#tokens.length) throw this.#unexpected();
    return expression;
  }

  #either(): Expression {
    let left = this.#both();
    while (this.#take('OR')) left = logical(true, left, this.#both());
    return left;
  }

  #both(): Expression {
    let left = this.#negation();
    while (this.#take('AND')) left = logical(false, left, this.#negation());
    return left;
  }

  #negation(): Expression {
    return this.#take('NOT') ? negated(this.#negation()) : this.#comparison();
  }

  #comparison(): Expression {
    const start = this.#at;
    const left = this.#sum();
    const isIdentifier = this.#at === start + 1 && this.#tokens[start]?.kind === 'identifier';
    const operator = this.#operator(COMPARISONS);
    if (operator) return applied(operator, left, this.#sum());
    if (isIdentifier && this.#take('IS')) {
      const wantsNull = !this.#take('NOT');
      this.#expect('NULL');
      return mapped(left, (value) => (value === undefined) === wantsNull);
    }
    const isNegated = this.#take('NOT');
    const test = this.#take('LIKE') ? this.#like(left) : this.#take('IN') ? this.#in(left) : undefined;
    if (!isNegated) return test ?? left;
    if (!test) throw this.#unexpected();
    return negated(test);
  }

  #like(left: Expression): Expression {
    const pattern = this.#expect('string').text;
    const matches = likeTest(pattern, this.#take('ESCAPE') && this.#expect('string').text);
    return mapped(left, (value) => (typeof value === 'string' ? matches(value) : undefined));
  }

  #in(left: Expression): Expression {
    this.#expect('(');
    const items = [this.#sum()];
    while (this.#take(',')) items.push(this.#sum());
    this.#expect(')');
    return (subject) => {
      const value = left(subject);
      return value === undefined ? undefined : items.some((item) => equals(value, item(subject)));
    };
  }

  #sum(): Expression {
    return this.#chain(SUMS, () => this.#chain(PRODUCTS, () => this.#signed()));
  }

  #chain(operators: Record<string, Operator>, operand: () => Expression): Expression {
    let left = operand();
    for (let operator; (operator = this.#operator(operators));) left = applied(operator, left, operand());
    return left;
  }

  #signed(): Expression {
    const sign = (this.#take('+') ?? this.#take('-'))?.kind;
    const operand = this.#primary();
    return sign
      ? mapped(operand, (value) => (isNumeric(value) ? (sign === '-' ? -value : value) : undefined))
      : operand;
  }

  #primary(): Expression {
    const known = this.#tokens[this.#at]?.expression;
    if (known) {
      this.#at++;
      return known;
    }
    const isTime = this.#take('UTC');
    this.#expect('(');
    const expression = isTime ? (): Scalar => BigInt(Date.now()) : this.#either();
    this.#expect(')');
    return expression;
  }

  #operator(operators: Record<string, Operator>): Operator | undefined {
    const operator = operators[this.#tokens[this.#at]?.kind ?? ''];
    if (operator) this.#at++;
    return operator;
  }

  #take(kind: string): Token | undefined {
    return this.#tokens[this.#at]?.kind === kind ? this.#tokens[this.#at++] : undefined;
  }

  #expect(kind: string): Token {
    const token = this.#take(kind);
    if (!token) throw this.#unexpected();
    return token;
  }

  #unexpected(): InvalidFilter {
    const token = this.#tokens[this.#at];
    return new InvalidFilter(token ? `'${token.text}' is out of place` : 'it ends too soon');
  }
}

/** A message passes only if the expression is true, and not if it is false or unknown. */
export function sqlFilter(sql: string): Test {
  const expression = new Parser(tokenize(sql)).whole();
  return (subject) => expression(subject) === true;
}
