import type { Reporter, ReportOptions, RuleInfo, Severity } from '../../../core/finding';
import { formatPath, type Path } from '../../../core/path';
import { Unknown } from '../../../core/unknown';
import { fingerprint, isMap, type Value, valueAt, type ValueMap } from '../../../core/value';
import { objectsOfKind } from '../../../helm/render/documents';
import { describeObject, identify } from '../../../kubernetes/identity';
import { builtinKind, builtinType } from '../../../schema/builtin';
import { childSchema, type Schema } from '../../../schema/schema';
import { apiNotServed, conflictingFields } from '../../builtin/rules';
import type { RenderedFrom } from '../../checked-object';
import { hasFault } from '../../embedded/recheck';
import { dotted } from '../supplied-values';
import { another, changedAt, type Persistence, findCulprit } from '../../../helm/render/culprit';
import type { RenderFindings } from './findings';
import type { Render } from '../../../helm/render/helm-template';
import type { Renderer } from '../../../helm/render/renderer';
import { nodesOf, renderedAt, type Trace, type Tracer } from '../../../helm/render/trace';

/** What the reporters of one release share. */
export interface ReleaseContext {
  readonly renderer: Renderer;
  readonly tracer: Tracer;
  readonly findings: RenderFindings;
  readonly objects: readonly ValueMap[];
}

/** The path itself if something stands there, or else the nearest around it. */
function nearestPath(object: ValueMap, path: Path): Path {
  return (renderedAt(object, path) ?? null) === null ? nearestPath(object, path.slice(0, -1)) : path;
}

const nearestAt = (object: ValueMap, path: Path): string => fingerprint(renderedAt(object, nearestPath(object, path)));

/** All that stands at a path, at any position of each list on the way. */
function atAnyPosition(value: Value | undefined, [step, ...rest]: Path): Value[] {
  if (value === undefined || step === undefined) return value === undefined ? [] : [value];
  return (Array.isArray(value) ? value : [valueAt(value, step)]).flatMap((inner) => atAnyPosition(inner, rest));
}

/** Whether `other` has what `object` has at a path. An item moves where one before it is left out, and is still the same. */
function hasSameAt(object: ValueMap, other: ValueMap, path: Path): boolean {
  const [ours, at] = [nearestAt(object, path), nearestPath(object, path)];
  const countIn = (each: ValueMap): number => atAnyPosition(each, at).filter((one) => fingerprint(one) === ours).length;
  return nearestAt(other, path) === ours || countIn(other) >= Math.max(countIn(object), 1);
}

function schemaAt(object: ValueMap, path: Path, minor: number): Schema | undefined {
  const kind = builtinKind(String(object.apiVersion), String(object.kind));
  const step = (schema: Schema | undefined, key: string | number): Schema | undefined =>
    typeof key === 'number' ? schema?.items : childSchema(schema, key);
  return path.reduce(step, kind && builtinType(kind.type, minor));
}

/**
 * Takes the findings about one rendered object. It reports each at the user's value that caused it, and softens or
 * drops what is the chart's own and would install, so that no rule needs to know of charts.
 */
export class RenderedObjectReporter implements Reporter {
  constructor(
    private readonly object: ValueMap,
    private readonly from: RenderedFrom,
    private readonly context: ReleaseContext,
  ) {}

  unchecked(path: Path, reason: string): void {
    this.context.findings.unchecked(`${this.describe(path)}: ${reason}`);
  }

  report(
    rule: RuleInfo,
    path: Path,
    message: string,
    fix: string,
    { severity = rule.severity, onCreate: consequence = rule.onCreate }: ReportOptions = {},
  ): void {
    const { renderer, tracer, findings } = this.context;
    const { object, from } = this;
    if (consequence === 'harmless') return;
    if (rule === apiNotServed && renderer.hasInValues(/APIVersions/)) {
      return this.unchecked(path, 'A value asks the cluster for its APIs, and offline Helm has every one.');
    }
    const traced = from.inCrds ? undefined : this.confirmed(tracer.trace(object, path), path, rule);
    const { whyPartial } = renderer;
    if (whyPartial !== undefined && !from.inCrds && !(traced && rule.judges)) {
      return this.unchecked(path, `${rule.id} is not reported, since ${whyPartial}.`);
    }

    const fails = consequence === 'refused' && severity === 'error';
    let at = traced?.path;
    if (fails && !from.inCrds && !traced?.isUnique) {
      if (
        !traced &&
        renderer.hasTokens &&
        this.persistenceIn(renderer.trial(renderer.withoutTokens()), path, rule) !== 'stays'
      ) {
        return this.unchecked(path, `${rule.id} is not reported, since a token may decide it.`);
      }
      at = this.culpritOf(path, rule, traced?.path);
    } else if (rule.isAboutContent && severity === 'error' && !traced?.isUnique) {
      at = this.culpritOf(path, rule, traced?.path);
    }
    const isForbidden = consequence === 'forbidden';
    if (isForbidden) at ??= this.confirmed(tracer.traceWithin(object, path), path, rule)?.path;
    if (isForbidden) at ??= this.confirmed(tracer.traceAround(object, path), path.slice(0, -1), rule)?.path;
    if (consequence === 'dropped' && at !== undefined && this.servesElsewhere(path, at)) return;
    // The user can correct only a chart of their own.
    const isOfInterest =
      severity === 'error' && (consequence !== 'dropped' || renderer.release.localChart !== undefined);
    if (at === undefined && !fails && !isForbidden && !isOfInterest) return;

    const isRun = from.hooks.length === 0 || from.hooks.some((event) => /-(?:install|upgrade)$/.test(event));
    const isCertain =
      (fails || isForbidden || at !== undefined) &&
      consequence !== 'doubtful' &&
      isRun &&
      !renderer.release.props.postrender;
    const level: Severity = isCertain ? severity : 'warning';
    if (at === undefined) {
      const remedy = `no value of yours causes this. Look in ${from.file} for a value that changes it, or correct the chart: ${fix}`;
      return findings.ofChart(rule, `In ${this.describe(path)}: ${message}`, remedy, level);
    }
    const remedy = (rule === conflictingFields && this.nullAdvice(path, at, `${message} ${fix}`)) || fix;
    findings.atValue(rule, at, `${message}\nRendered in ${this.describe(path)}.`, remedy, level);
  }

  private describe(path: Path): string {
    const field = path.length > 0 ? `, at ${formatPath(path)}` : '';
    return `${describeObject(identify(this.object))}${field} (${this.from.file}${this.context.renderer.install ? ', on an upgrade' : ''})`;
  }

  /** The objects of this kind that this template prints in another render. */
  private objectsIn(render: Render): ValueMap[] {
    const objects = objectsOfKind(render, this.from.file, this.object.kind);
    return objects.map((object) => this.context.renderer.placeholders.restore(object) as ValueMap);
  }

  /** A trace compares texts, which may be equal by chance. It holds only if another value shows up at the fault. */
  private confirmed(trace: Trace | undefined, path: Path, rule: RuleInfo): Trace | undefined {
    if (trace === undefined) return undefined;
    const { renderer } = this.context;
    let [written, rendered] = [trace.path, path];
    while (valueAt(renderer.used(), ...written) === undefined) written = written.slice(0, -1);
    while (renderedAt(this.object, rendered) === undefined) rendered = rendered.slice(0, -1);
    const value = valueAt(renderer.used(), ...written) ?? null;
    if (value instanceof Unknown) return trace;
    const other = renderer.trial(changedAt(renderer.used(), [written], another));
    if (other.outcome === 'skipped') return written.at(-1) === rendered.at(-1) ? trace : undefined;
    const isStillThere = this.objectsIn(other).some((object) => renderedAt(object, rendered) !== undefined);
    if (isStillThere) return this.persistenceIn(other, rendered, rule) === 'gone' ? trace : undefined;
    // Any other value fails the render, or takes the field away, as a switch does. A switch is no cause.
    if (other.outcome === 'rendered' && typeof value !== 'object') return undefined;
    const without = renderer.trial(changedAt(renderer.used(), [written]));
    return this.persistenceIn(without, path, rule) === 'stays' ? undefined : trace;
  }

  /** Whether another render has the same at this path, in an object of this kind from this template. */
  private persistenceIn(render: Render, path: Path, rule: RuleInfo): Persistence {
    if (render.outcome !== 'rendered') return 'hidden';
    const { release } = this.context.renderer;
    const hasSame = (other: ValueMap): boolean =>
      rule.isAboutContent ? hasFault(other, rule, path, release.target) : hasSameAt(this.object, other, path);
    return this.objectsIn(render).some(hasSame) ? 'stays' : 'gone';
  }

  private culpritOf(path: Path, rule: RuleInfo, likely: Path | undefined): Path | undefined {
    const { renderer, tracer } = this.context;
    const culprit = findCulprit(renderer, (render) => this.persistenceIn(render, path, rule));
    // A trace reaches into a list, and a render can only leave out the whole of it.
    if (culprit === undefined || culprit.every((key, index) => key === likely?.[index])) {
      // Of two fields that clash, the finding may be at the one that is the chart's default.
      return (
        likely ??
        (rule === conflictingFields
          ? this.besideOf(path)
          : this.confirmed(tracer.traceAround(this.object, path), path.slice(0, -1), rule)?.path)
      );
    }
    return culprit;
  }

  private besideOf(path: Path): Path | undefined {
    const around = path.slice(0, -1);
    const parent = renderedAt(this.object, around);
    const siblings = isMap(parent) ? Object.keys(parent) : [];
    return siblings.map((key) => this.context.tracer.trace(this.object, [...around, key])).find(Boolean)?.path;
  }

  /** Charts copy a block with its own switch in it, or into both a pod and a container. */
  private servesElsewhere(path: Path, at: Path): boolean {
    const { renderer, objects } = this.context;
    if (at.every((step) => typeof step === 'string') && renderer.defaultsAt(at).length > 0) return true;
    const written = fingerprint(renderedAt(this.object, path));
    const isSame = (node: { path: Path; value: Value }): boolean =>
      fingerprint(node.path.slice(-2)) === fingerprint(path.slice(-2)) && fingerprint(node.value) === written;
    return objects.some((other) =>
      nodesOf(other).some((node) => isSame(node) && schemaAt(other, node.path, renderer.release.target.kubernetes)),
    );
  }

  /** Where a value clashes with a default that Helm merged it with. */
  private nullAdvice(path: Path, at: Path, said: string): string | undefined {
    const { renderer } = this.context;
    const named = new Set([path.at(-1), ...said.split(/\W+/)]);
    const rendered = [path, path.slice(0, -1)].map((each) => renderedAt(this.object, each));
    const merged = [at, at.slice(0, -1), at.slice(0, -2)]
      .flatMap((map) =>
        renderer.defaultsAt(map).flatMap((keys) => (isMap(keys) ? Object.keys(keys).map((key) => [...map, key]) : [])),
      )
      .find((setting) => {
        const key = setting.at(-1) ?? '';
        const isRendered = rendered.some((map) => (valueAt(map, key) ?? null) !== null);
        return named.has(key) && isRendered && valueAt(renderer.used(), ...setting) === undefined;
      });
    return merged && `set values${dotted(merged)} to null: Helm merges your value with that default of the chart.`;
  }
}
