import { isUnknownKey, Unknown } from '../../core/unknown';
import { fingerprint, isMap, unknownsIn, type Value, valueAt, type ValueMap } from '../../core/value';
import { NEWEST_TESTED_MINOR } from '../../schema/builtin';
import { type CustomSchema, readInnerSchema, readRootSchema } from '../../schema/crd/custom-schema';
import { Field } from '../../schema/field';
import { duplicateItem, wrongType } from '../../schema/rules';
import { below, filtered } from '../custom-resources/contexts';
import { droppedField } from '../custom-resources/rules';
import { checkValue } from '../custom-resources/values';
import type { ExpressionCost } from './expressions';
import { checkKeyword, decodeKeyword, isOrdinary } from './keywords';
import { checkMerging, LIST_TYPE, MAP_KEYS, MAP_TYPE } from './list-types';
import { invalidSchema } from './rules';
import { has, literalNode, type SchemaPosition, type Report } from './schema-position';
import { BRANCH_LISTS, checkBranch, checkRoot, checkShape, EMBEDDED } from './structure';

// Most CRDs have no CEL.
const celDefinitions = (): typeof import('./expressions') => require('./expressions');

const RULES = 'x-kubernetes-validations';

/** `anyOf: [{ type: integer }, { type: string }]`, the only branches that may have a type. With a token, it may be that. */
function isIntOrString(branches: Value | undefined): boolean {
  if (!Array.isArray(branches) || branches.length !== 2) return false;
  const types = branches.map((branch) => (isMap(branch) ? Object.keys(branch).filter((key) => has(branch, key)) : []));
  const spelled = branches.map((branch) => valueAt(branch, 'type') ?? null);
  return (
    unknownsIn(branches).length > 0 || (types.flat().length === 2 && fingerprint(spelled) === '["integer","string"]')
  );
}

const bound = (limit: Value | undefined): number => (typeof limit === 'number' ? Math.max(limit, 0) : Infinity);

/** One pass over plain values, with no Field for each: the schema of a real CRD can have thousands of nodes. */
class SchemaPass {
  private readonly path: (string | number)[];
  private readonly costs: ExpressionCost[] = [];

  constructor(private readonly root: Field) {
    this.path = [...root.path];
  }

  readonly report: Report = (rule, path, message, fix) =>
    this.root.context.reporter.report(rule, [...this.path, ...path], message, fix);

  run(node: ValueMap, hasStatus: boolean): void {
    if (literalNode(node)) checkRoot(node, hasStatus, this.report);
    this.visit(node, { root: true, cardinality: 1 });
    // The estimate differs between releases, and a token may stand for a bound.
    const isEstimable = this.costs.length > 0 && this.root.context.target.kubernetes === NEWEST_TESTED_MINOR;
    if (isEstimable && unknownsIn(node).length === 0) celDefinitions().checkCosts(this.root, this.costs);
  }

  private descend(key: string | number, node: Value | undefined, place: SchemaPosition, typed = false): void {
    this.path.push(key);
    if (isMap(node) || node === null) this.visit(node ?? {}, place, typed);
    else if (!(node instanceof Unknown))
      this.report(wrongType, [], 'This must be a schema.', 'write a map with a type.');
    this.path.pop();
  }

  /** `typed` is for the branches that spell out int-or-string, and for the first of `allOf`, which may hold them. */
  private visit(node: ValueMap, place: SchemaPosition, typed = false): void {
    let isSound = true;
    let hasToken = false;
    for (const keyword in node) {
      if (isOrdinary(keyword, node[keyword])) continue;
      hasToken ||= isUnknownKey(keyword) || node[keyword] instanceof Unknown;
      if (decodeKeyword(node, keyword, this.path, this.root.context, place.undeclared === true)) {
        checkKeyword(node, keyword, this.report);
      } else {
        isSound = false;
      }
    }
    if (isSound && (!hasToken || literalNode(node))) {
      if (!place.branch) checkShape(node, place, this.report);
      else if (!typed || node.anyOf || !node.type) checkBranch(node, this.report);
      if (!place.branch && (node[LIST_TYPE] ?? node[MAP_TYPE] ?? node[MAP_KEYS]) !== undefined)
        checkMerging(node, this.report);
    }
    if (!place.branch) {
      if (node.default !== undefined && node.default !== null) this.checkDefault(node, node.default, place);
      if (node[RULES] !== undefined) this.checkRules(node, place);
    }
    this.visitChildren(node, place.root ? { cardinality: 1 } : place, place.root === true);
    if (node.allOf ?? node.anyOf ?? node.oneOf ?? node.not) this.visitBranches(node, place, typed);
  }

  private visitChildren(node: ValueMap, place: SchemaPosition, isRoot: boolean): void {
    const { properties, items, additionalProperties } = node;
    if (isMap(properties)) {
      const isResource = isRoot || node[EMBEDDED] === true;
      this.path.push('properties');
      for (const key in properties) {
        const isMeta = isResource && (key === 'metadata' || key === 'kind' || key === 'apiVersion');
        this.descend(key, properties[key], isMeta ? { ...place, meta: isRoot ? 'root' : 'embedded' } : place);
      }
      this.path.pop();
    }
    if (isMap(items)) {
      const isKeyed = node[LIST_TYPE] === 'map' || literalNode(node) === undefined;
      const uncorrelated = place.uncorrelated || !isKeyed;
      const cardinality = place.cardinality * bound(node.maxItems);
      this.descend('items', items, { ...place, undeclared: true, uncorrelated, cardinality });
    }
    if (isMap(additionalProperties)) {
      const cardinality = place.cardinality * bound(node.maxProperties);
      const inside = { ...place, undeclared: true, inMap: true, cardinality };
      this.descend('additionalProperties', additionalProperties, inside);
    }
  }

  private visitBranches(node: ValueMap, place: SchemaPosition, typed: boolean): void {
    const inside = { ...place, root: false, branch: true };
    for (const keyword of BRANCH_LISTS) {
      const branches = node[keyword];
      if (!Array.isArray(branches)) continue;
      const spellsTypes = keyword === 'anyOf' && (typed || !place.branch) && isIntOrString(branches);
      const holdsThem = keyword === 'allOf' && !place.branch && isIntOrString(valueAt(branches, 0, 'anyOf'));
      this.path.push(keyword);
      branches.forEach((branch, index) =>
        this.descend(index, branch, inside, spellsTypes || (holdsThem && index === 0)),
      );
      this.path.pop();
    }
    if (isMap(node.not)) this.descend('not', node.not, inside);
  }

  private read(node: ValueMap, place: SchemaPosition): CustomSchema {
    return place.root ? readRootSchema(node) : readInnerSchema(node);
  }

  private checkDefault(node: ValueMap, value: Value, place: SchemaPosition): void {
    if (value instanceof Unknown) return;
    if (place.meta === 'root') {
      const message = "The server takes no default for an object's own apiVersion, kind or metadata.";
      return this.report(invalidSchema, ['default'], message, 'remove it.');
    }
    if (place.inMap) return;
    const here = below(this.root.context, [...this.path, 'default']);
    const context = filtered(here, (rule, path) => {
      if (rule !== droppedField) return rule !== duplicateItem;
      if (!place.meta) here.reporter.report(invalidSchema, path, 'The schema has no such field.', 'remove it.');
      return false;
    });
    checkValue(value, this.read(node, place), context, { isDefault: true });
  }

  private checkRules(node: ValueMap, place: SchemaPosition): void {
    const list = Field.root(node[RULES] ?? null, undefined, below(this.root.context, [...this.path, RULES]));
    const schema = this.read(node, place);
    for (const entry of list.items) {
      if (isMap(entry.value) || entry.value === null)
        this.costs.push(...celDefinitions().checkValidation(entry, schema, place));
    }
  }
}

/** Checks a version's `openAPIV3Schema`, at which the walker stops. */
export function checkSchema(root: Field, hasStatus: boolean): void {
  if (isMap(root.value)) new SchemaPass(root).run(root.value, hasStatus);
}
