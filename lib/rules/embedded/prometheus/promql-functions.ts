import { words } from '../config-schema';

export type PromqlType = 'vector' | 'range' | 'scalar' | 'string';

export interface Signature {
  readonly parameters: readonly PromqlType[];
  readonly fewest: number;
  /** Beyond the parameters, the last of them repeats. */
  readonly most: number;
  readonly result: PromqlType;
}

/** By their parameters, of which `?` marks one that may be left out and `*` one that may repeat too. */
const GIVE_A_VECTOR = {
  vector: `abs absent acos acosh asin asinh atan atanh ceil cos cosh deg exp floor histogram_avg histogram_count
    histogram_sum histogram_stddev histogram_stdvar ln log10 log2 rad sgn sin sinh sort sort_desc sqrt
    start_timestamp tan tanh timestamp`,
  range: `absent_over_time avg_over_time changes count_over_time delta deriv first_over_time idelta increase irate
    last_over_time mad_over_time max_over_time min_over_time present_over_time rate resets stddev_over_time
    stdvar_over_time sum_over_time ts_of_first_over_time ts_of_last_over_time ts_of_max_over_time
    ts_of_min_over_time`,
  scalar: 'vector',
  'vector?': 'days_in_month day_of_month day_of_week day_of_year hour minute month year',
  'vector scalar': 'clamp_max clamp_min',
  'vector scalar?': 'round',
  'vector scalar scalar': 'clamp',
  'vector vector?': 'info',
  'vector string*': 'sort_by_label sort_by_label_desc',
  'vector string scalar scalar*': 'histogram_quantiles',
  'vector string string string*': 'label_join',
  'vector string string string string': 'label_replace',
  'scalar vector': 'histogram_quantile',
  'scalar scalar vector': 'histogram_fraction',
  'scalar range': 'quantile_over_time',
  'range scalar': 'predict_linear',
  'range scalar scalar': 'double_exponential_smoothing holt_winters',
};

const GIVE_A_SCALAR = { '': 'end pi range start step time', vector: 'scalar', 'scalar scalar': 'max_of min_of' };

const AGGREGATE = {
  vector: 'avg count group max min stddev stdvar sum',
  'scalar vector': 'bottomk limit_ratio limitk quantile topk',
  'string vector': 'count_values',
};

function signatures(table: Readonly<Record<string, string>>, result: PromqlType): [string, Signature][] {
  return Object.entries(table).flatMap(([written, names]) => {
    const parameters = (written.match(/\w+/g) ?? []) as PromqlType[];
    const fewest = parameters.length - Number(/[?*]$/.test(written));
    const signature = { parameters, fewest, most: written.endsWith('*') ? Infinity : parameters.length, result };
    return words(names).map((name): [string, Signature] => [name, signature]);
  });
}

export const FUNCTIONS = new Map([...signatures(GIVE_A_VECTOR, 'vector'), ...signatures(GIVE_A_SCALAR, 'scalar')]);

/** Their names may be written in any case. */
export const AGGREGATIONS = new Map(signatures(AGGREGATE, 'vector'));
