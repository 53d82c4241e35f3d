import type { ChartParts } from '../../../support/charts';

/** Values that the provider takes and values that it refuses. test/cluster/release/helm-verdicts.test.ts asks it. */
export interface ChartVerdicts {
  readonly title: string;
  readonly chart: ChartParts;
  readonly taken?: object[];
  readonly refused?: object[];
}

const DRAFT_4 = { $schema: 'http://json-schema.org/draft-04/schema#' };
const DRAFT_7 = { $schema: 'http://json-schema.org/draft-07/schema#' };
const DRAFT_2020 = { $schema: 'https://json-schema.org/draft/2020-12/schema' };

/** A schema for the one value `x`. */
const forX = (title: string, x: unknown, taken: unknown[], refused: unknown[], top = {}): ChartVerdicts => ({
  title,
  chart: { schema: { ...top, properties: { x } } },
  taken: taken.map((value) => ({ x: value })),
  refused: refused.map((value) => ({ x: value })),
});

const broken = (title: string, schema: unknown): ChartVerdicts => ({ title, chart: { schema }, refused: [{}] });

const NEEDS_KEY: ChartParts = { schema: { required: ['key'] } };
const parentOf = (sub: ChartParts, dependency = {}, parts: ChartParts = {}): ChartParts => ({
  meta: { dependencies: [{ name: 'db', version: '1.0.0', ...dependency }] },
  charts: { db: sub },
  ...parts,
});

const KEYWORDS = [
  forX('integer', { type: 'integer' }, [3], [1.5, '3', null]),
  forX('several types', { type: ['string', 'null'] }, [null], [false]),
  forX('nullable means nothing', { type: 'string', nullable: true }, [], [null]),
  forX('enum', { enum: ['a', { b: [1] }] }, [{ b: [1] }], ['b']),
  forX('an empty enum', { enum: [] }, [1], []),
  forX('const', { const: 1 }, [1], [2]),
  forX('const in draft 4', { const: 1 }, [2], [], DRAFT_4),
  forX('bounds', { minimum: 1, exclusiveMaximum: 5 }, [1], [0, 5]),
  forX('a flag on a bound', { minimum: 1, exclusiveMinimum: true }, [2], [1]),
  forX('exact decimals', { multipleOf: 0.1 }, [0.3], [0.35]),
  forX('length in characters', { minLength: 2, maxLength: 2 }, ['é😀'], ['😀']),
  forX('a Go pattern', { pattern: '(?i)^a\\pL\\z' }, ['AB'], ['A1']),
  forX('ipv4', { format: 'ipv4' }, ['192.0.2.1'], ['192.0.2', 7]),
  forX('uri', { format: 'uri' }, ['https://a.example/x y', 'host:80'], ['', '/path', 'https://a b/', 'http://a:b/']),
  forX('email', { format: 'email' }, ['Name <a@b>'], ['nobody']),
  forX('date-time', { format: 'date-time' }, ['2024-02-29', '2024-02-29T10:00:00+01:00'], ['2023-02-29']),
  forX('hostname', { format: 'hostname' }, ['A.example'], ['a.example.']),
  forX('a format that the validator lacks', { format: 'duration' }, ['5m'], [], DRAFT_7),
  forX(
    'items',
    { items: { type: 'string' }, maxItems: 2, uniqueItems: true },
    [['a']],
    [[1], ['a', 'a'], ['a', 'b', 'c']],
  ),
  forX('tuples', { items: [{ type: 'string' }], additionalItems: false }, [['a']], [['a', 'b']]),
  forX('contains', { contains: { const: 1 } }, [[0, 1]], [[0], []]),
  forX(
    'newer keywords',
    { prefixItems: [{ type: 'string' }], unevaluatedProperties: false },
    [[1], { a: 1 }],
    [],
    DRAFT_2020,
  ),
  forX(
    'closed maps',
    { patternProperties: { '^a': { type: 'number' } }, additionalProperties: false },
    [{ ab: 1 }],
    [{ b: 1 }, { a: '' }],
  ),
  forX('propertyNames', { propertyNames: { maxLength: 1 }, minProperties: 1 }, [{ a: 1 }], [{ ab: 1 }, {}]),
  forX('dependencies', { dependencies: { a: ['b'] } }, [{ b: 1 }], [{ a: 1 }]),
  forX('oneOf', { oneOf: [{ type: 'integer' }, { minimum: 2 }] }, [1, 2.5], [3, 1.5]),
  forX('anyOf and not', { anyOf: [{ type: 'string' }, { type: 'number' }], not: { const: 1 } }, [2], [1, true]),
  forX('if', { if: { type: 'string' }, then: { minLength: 2 }, else: { const: 1 } }, ['ab', 1], ['a', 2]),
  forX('if in draft 4', { if: {}, then: { const: 1 } }, [2], [], DRAFT_4),
  forX('false', false, [], [1]),
  forX('beside $ref', { $ref: '#/$defs/a~1b', maximum: 1 }, [2], ['2'], { $defs: { 'a/b': { type: 'number' } } }),
  forX('$ref to the top', { $ref: '#' }, [{ x: {} }], [{ x: 1 }], { type: 'object' }),
  forX('$ref by id', { $ref: '#port' }, [1], ['1'], { definitions: { a: { $id: '#port', type: 'integer' } } }),
];

/** The Helm provider 3.1.2 has another validator. These take the place of the entries with their titles, or are its own. */
const NEWER_KEYWORDS = [
  forX('an empty enum', { enum: [] }, [], [1]),
  forX('a flag on a bound', { minimum: 1, exclusiveMinimum: true }, [], [2, 1]),
  forX('a flag on a bound in draft 4', { minimum: 1, exclusiveMinimum: true }, [2], [1], DRAFT_4),
  forX('formats by default', { format: 'ipv4' }, ['192.0.2'], []),
  forX('ipv4', { format: 'ipv4' }, ['192.0.2.1', 7], ['192.0.2'], DRAFT_7),
  forX('uri', { format: 'uri' }, ['https://a.example/x y', 'host:80'], ['', '/path', 'https://a b/'], DRAFT_7),
  forX('email', { format: 'email' }, ['a@b.example'], ['nobody'], DRAFT_7),
  forX('date-time', { format: 'date-time' }, ['2024-02-29t10:00:00z'], ['2024-02-29'], DRAFT_7),
  forX('hostname', { format: 'hostname' }, ['A.example', 'a.example.'], ['a_b'], DRAFT_7),
  forX('a format that the validator lacks', { format: 'duration' }, ['PT5M'], ['5m'], DRAFT_7),
  forX('tuples', { items: [{ type: 'string' }], additionalItems: false }, [], [['a']]),
  forX('tuples in draft 7', { items: [{ type: 'string' }], additionalItems: false }, [['a']], [['a', 'b']], DRAFT_7),
  forX('prefixItems', { prefixItems: [{ type: 'string' }], items: { type: 'number' } }, [['a', 1]], [[1], ['a', 'b']]),
  forX('newer keywords', { properties: { a: {} }, unevaluatedProperties: false }, [{ a: 1 }], [{ b: 1 }], DRAFT_2020),
  forX(
    'keys that allOf evaluates',
    { allOf: [{ properties: { a: {} } }], unevaluatedProperties: false },
    [{ a: 1 }],
    [],
  ),
  forX('dependentRequired', { dependentRequired: { a: ['b'] } }, [{ b: 1 }], [{ a: 1 }]),
  forX('minContains', { contains: { const: 1 }, minContains: 0 }, [[0]], []),
  forX('an enum that repeats', { enum: [1, 1] }, [1], [2]),
  forX('beside $ref', { $ref: '#/$defs/a', maximum: 1 }, [1], [2, '1'], { $defs: { a: { type: 'number' } } }),
  forX('beside $ref in draft 7', { $ref: '#/definitions/a', maximum: 1 }, [2], [], {
    ...DRAFT_7,
    definitions: { a: {} },
  }),
  forX('$ref by id', { $ref: '#port' }, [1], ['1'], { $defs: { a: { $anchor: 'port', type: 'integer' } } }),
  { title: 'text after the schema', chart: { schema: '{"required": ["x"]}}' }, refused: [{ x: 1 }] },
  broken('a fault in an unused $defs', { $defs: { x: { type: 'int' } } }),
];

const BROKEN_SCHEMAS = [
  broken('lookahead', { properties: { x: { pattern: '^(?!a)' } } }),
  broken('$ref to a file', { properties: { x: { $ref: 'other.json' } } }),
  broken('$ref to nothing', { properties: { x: { $ref: '#/definitions/x' } } }),
  broken('an unknown type', { properties: { x: { type: 'int' } } }),
  broken('required as a flag', { properties: { x: { required: true } } }),
  broken('a flag on a bound in draft 7', { ...DRAFT_7, minimum: 1, exclusiveMinimum: true }),
  broken('no JSON', '{"type": '),
  { title: 'text after the schema', chart: { schema: '{"required": ["x"]}}' }, taken: [{ x: 1 }], refused: [{}] },
  { title: 'a fault in an unused $defs', chart: { schema: { $defs: { x: { type: 'int' } } } }, taken: [{}] },
];

const MERGING: ChartVerdicts[] = [
  {
    title: 'required and defaults',
    chart: { defaults: { a: { b: 1 } }, schema: { properties: { a: { required: ['b'] } } } },
    taken: [{ a: {} }, { a: null }],
    refused: [{ a: { b: null } }],
  },
  {
    title: "a schema's default",
    chart: { schema: { required: ['x'], properties: { x: { default: 1 } } } },
    refused: [{}],
  },
  {
    title: 'a null default',
    chart: { defaults: { x: null }, schema: { properties: { x: { type: 'string' } } } },
    taken: [{ x: null }],
    refused: [{}],
  },
  {
    title: 'conditions',
    chart: parentOf(NEEDS_KEY, { condition: 'db.enabled,global.db', tags: ['data'] }),
    taken: [{ db: { enabled: false } }, { global: { db: false } }, { tags: { data: false } }, { db: { key: 1 } }],
    refused: [{}, { db: { enabled: 'false' } }, { db: { enabled: true }, tags: { data: false } }],
  },
  {
    title: "a condition in the subchart's own defaults",
    chart: parentOf({ ...NEEDS_KEY, defaults: { enabled: false } }, { condition: 'db.enabled' }),
    taken: [{}],
    refused: [{ db: { enabled: true } }],
  },
  {
    title: 'an alias of a packed subchart',
    chart: parentOf({}, { alias: 'store', version: '^1.0' }, { charts: { 'db.tgz': NEEDS_KEY } }),
    taken: [{ store: { key: 1 } }],
    refused: [{ db: { key: 1 } }],
  },
  ...['~2.1', '>1.0.0', ''].map((version) => ({
    title: `an alias whose range "${version}" does not hold the subchart`,
    chart: parentOf(NEEDS_KEY, { alias: 'store', version }),
    taken: [{ db: { key: 1 } }],
    refused: [{ store: { key: 1 } }],
  })),
  {
    title: 'a subchart that nothing lists',
    chart: { charts: { db: NEEDS_KEY } },
    taken: [{ db: { key: 1 } }],
    refused: [{}],
  },
  { title: 'a subchart that is no map', chart: parentOf({}), taken: [{}], refused: [{ db: null }, { db: false }] },
  {
    title: 'a null for a subchart with defaults',
    chart: parentOf({}, {}, { defaults: { db: { a: 1 } } }),
    taken: [{ db: null }],
  },
  {
    title: "a null for a subchart's default",
    chart: parentOf({ ...NEEDS_KEY, defaults: { key: 1 } }, {}, { defaults: { db: { key: 2 } } }),
    taken: [{}],
    refused: [{ db: { key: null } }],
  },
  { title: 'global in a closed subchart', chart: parentOf({ schema: { additionalProperties: false } }), refused: [{}] },
  {
    title: "the parent's global wins",
    chart: parentOf({ schema: { properties: { global: { properties: { a: { const: 1 } } } } } }),
    taken: [{ global: { a: 1 }, db: { global: { a: 2 } } }],
    refused: [{ global: { a: 2 }, db: { global: { a: 1 } } }],
  },
  {
    title: "the parent's schema sees the subchart's defaults",
    chart: parentOf(
      { defaults: { key: 1 } },
      { condition: 'on' },
      { schema: { required: ['db'], properties: { db: NEEDS_KEY.schema } } },
    ),
    taken: [{}],
    refused: [{ on: false }],
  },
  {
    title: 'import-values',
    chart: parentOf(
      { defaults: { exports: { data: { key: 1 } }, inner: { port: 1 } } },
      { condition: 'on', 'import-values': ['data', { child: 'inner', parent: 'outer.db' }] },
      { schema: { required: ['key', 'outer'], properties: { outer: { properties: { db: { required: ['port'] } } } } } },
    ),
    taken: [{}],
    refused: [{ on: false }, { outer: { db: { port: null } } }],
  },
  {
    title: 'a subchart of a subchart',
    chart: {
      meta: { dependencies: [{ name: 'app', version: '1.x', alias: 'web' }] },
      charts: { 'app.tgz': parentOf(NEEDS_KEY, { condition: 'db.enabled' }) },
    },
    taken: [{ web: { db: { enabled: false } } }, { web: { db: { key: 1 } } }],
    refused: [{}],
  },
  {
    title: 'requirements.yaml',
    chart: {
      meta: { apiVersion: 'v1' },
      files: { 'requirements.yaml': 'dependencies: [{name: db, version: 1.0.0, condition: db.enabled}]' },
      charts: { db: NEEDS_KEY },
    },
    taken: [{ db: { enabled: false } }],
    refused: [{}],
  },
  {
    title: 'a broken schema in a subchart',
    chart: parentOf({ schema: { type: 'int' } }, { condition: 'db.enabled' }),
    taken: [{ db: { enabled: false } }],
    refused: [{}],
  },
  { title: 'an ignored schema', chart: { ...NEEDS_KEY, files: { '.helmignore': '# no\n*.js[a-z]?\n' } }, taken: [{}] },
  {
    title: 'an ignored subchart',
    chart: { charts: { db: NEEDS_KEY, _old: NEEDS_KEY }, files: { '.helmignore': '/charts/db/' } },
    taken: [{}],
  },
  {
    title: 'defaults as Helm reads them',
    chart: { defaults: 'a: yes\nb: 0644\nc: 12:30\n---\nd: 1\n', schema: { const: { a: true, b: 420, c: '12:30' } } },
    taken: [{}],
  },
];

export const CHART_VERDICTS: readonly ChartVerdicts[] = [...KEYWORDS, ...BROKEN_SCHEMAS, ...MERGING];

export const NEWER_CHART_VERDICTS: readonly ChartVerdicts[] = [
  ...new Map([...CHART_VERDICTS, ...NEWER_KEYWORDS].map((entry) => [entry.title, entry])).values(),
];

/** An input for a stack that asks for this release of the Helm provider. */
export const onHelmProvider = (version: string, input) => (stack) => {
  stack.addOverride('terraform.required_providers.helm.version', version);
  input(stack);
};

export const rowsOf = ({ title, taken = [], refused = [] }: Omit<ChartVerdicts, 'chart'>) =>
  [...taken, ...refused].map((values, index) => ({
    title: `${title}: ${JSON.stringify(values)}`,
    values,
    isTaken: index < taken.length,
  }));
