import { once } from '../../core/once';
import type { Path } from '../../core/path';
import { isMap, own, type Value } from '../../core/value';
import type { Schema } from '../../schema/schema';
import type { Chart } from '../chart';
import { ChartError } from '../chart/chart-error';
import { subchartsOf } from '../chart/subcharts';
import type { ValuesSchema } from '../schema/compile';
import { schemaForItem, schemasForKey } from '../schema/validate';
import type { Usage, Use } from './flow';
import { fieldsOf, shapesBelow, shapesByCustom } from './shapes';
import { TemplateUsage } from './template-usage';

interface Sources {
  /** A parent's come before a subchart's. */
  readonly defaults: readonly Value[];
  /** Reading a chart's templates is slow, and most values need only its defaults. */
  readonly usages: () => readonly Usage[];
  readonly schemas: readonly ValuesSchema[];
}

/** A schema and all that it combines, whether or not each applies. */
function withAlternatives(schemas: readonly ValuesSchema[]): ValuesSchema[] {
  const all = new Set(schemas);
  for (const { allOf, anyOf, oneOf, then, else: otherwise } of all) {
    for (const part of [allOf, anyOf, oneOf, then, otherwise].flat()) if (part) all.add(part);
  }
  return [...all];
}

function joined(all: readonly Sources[]): Sources {
  return {
    defaults: all.flatMap(({ defaults }) => defaults),
    usages: once(() => all.flatMap(({ usages }) => usages())),
    schemas: all.flatMap(({ schemas }) => schemas),
  };
}

function sourcesOf(chart: Chart, templates: TemplateUsage): Sources {
  const schemas = chart.schema === undefined || chart.schema instanceof ChartError ? [] : [chart.schema];
  return { defaults: [chart.defaults], usages: () => [templates.usageIn(chart)], schemas: withAlternatives(schemas) };
}

function below({ defaults, usages, schemas }: Sources, key: string | number): Sources {
  const isItem = typeof key === 'number';
  const inner = (value: Value): (Value | undefined)[] =>
    isItem ? (Array.isArray(value) ? value.slice(0, 1) : []) : [isMap(value) ? own(value, key) : undefined];
  return {
    defaults: defaults.flatMap(inner).filter((value) => value !== undefined),
    usages: () =>
      usages().flatMap(({ named, any }) =>
        [isItem ? undefined : named.get(key), any].filter((usage) => usage !== undefined),
      ),
    schemas: withAlternatives(
      schemas.flatMap((schema) => (isItem ? (schemaForItem(schema, key) ?? []) : schemasForKey(schema, key))),
    ),
  };
}

/** Undefined stands for one that is missing. */
function descendants(chart: Chart): (Chart | undefined)[] {
  return subchartsOf(chart).flatMap((sub) => [sub.chart, ...(sub.chart ? descendants(sub.chart) : [])]);
}

/** All that a chart and its subcharts say about one path of the values, whether or not they are enabled. */
export class ChartValueInfo {
  private constructor(
    readonly templates: TemplateUsage,
    private readonly sources: Sources,
    readonly parent: ChartValueInfo | undefined,
    /** A subchart that the copy lacks may read it, so that nothing is certain. */
    readonly isInMissingSubchart: boolean,
    /** The Kubernetes types that it may have, where it is copied into a pod. */
    readonly shapes: () => readonly Schema[],
    /** Where this is the top of a chart's values. */
    readonly chart?: Chart,
  ) {}

  static top(chart: Chart): ChartValueInfo {
    const templates = TemplateUsage.of(chart);
    return new ChartValueInfo(templates, sourcesOf(chart, templates), undefined, false, () => [], chart);
  }

  child(key: string | number): ChartValueInfo {
    const { chart, templates } = this;
    const inherited = below(this.sources, key);
    const sub = chart && subchartsOf(chart).find((candidate) => candidate.key === key);
    const readers = sub ? [sub.chart] : chart && key === 'global' ? descendants(chart) : [];
    const added = readers.flatMap((reader) => (reader ? [sourcesOf(reader, templates)] : []));
    const sources = joined([inherited, ...(sub ? added : added.map((top) => below(top, key)))]);
    const shapes = once(() => {
      const isCopied = this.shapes().length === 0 && sources.usages().some(({ uses }) => uses.has('copied'));
      return isCopied ? shapesByCustom(String(key)) : shapesBelow(this.shapes(), key);
    });
    return new ChartValueInfo(
      templates,
      sources,
      this,
      this.isInMissingSubchart || readers.includes(undefined),
      shapes,
      sub?.chart,
    );
  }

  at(path: Path): ChartValueInfo {
    return path.reduce<ChartValueInfo>((info, key) => info.child(key), this);
  }

  get defaults(): readonly Value[] {
    return this.sources.defaults;
  }

  /** The keys that templates read by name here. */
  get keysRead(): Set<string> {
    return new Set(this.sources.usages().flatMap(({ named }) => [...named.keys()]));
  }

  /** The fields that Kubernetes has here. */
  get fields(): string[] {
    return fieldsOf(this.shapes());
  }

  /** The keys that defaults, schemas and subcharts have. No template is read for these. */
  get keysDeclared(): Set<string> {
    return new Set([
      ...this.defaults.flatMap((value) => (isMap(value) ? Object.keys(value) : [])),
      ...this.sources.schemas.flatMap(({ properties }) => [...(properties?.keys() ?? [])]),
      ...(this.chart ? ['global', ...subchartsOf(this.chart).map(({ key }) => key)] : []),
    ]);
  }

  get keysKnown(): Set<string> {
    return new Set([...this.keysDeclared, ...this.keysRead, ...this.fields]);
  }

  /** Its entries are named by the user: templates loop over them, or the schema has a form for any key. */
  get takesAnyKey(): boolean {
    return (
      this.sources.usages().some(({ any }) => any !== undefined) ||
      this.sources.schemas.some((schema) => schema.patternProperties ?? schema.additionalProperties?.types?.length)
    );
  }

  get schemaTypes(): string[] {
    return this.sources.schemas.flatMap(({ types, choices }) => [
      ...(types ?? []),
      ...(choices?.flat().some((choice) => typeof choice === 'string') ? ['string'] : []),
    ]);
  }

  is(...uses: Use[]): boolean {
    return this.sources.usages().some((usage) => uses.some((use) => usage.uses.has(use)));
  }

  /** Whether this holds for it or for something that it is in. */
  isWithin(...uses: Use[]): boolean {
    return this.is(...uses) || this.parent?.isWithin(...uses) === true;
  }
}
