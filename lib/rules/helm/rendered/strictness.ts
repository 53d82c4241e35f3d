/** What a finding about a rendered object means for an install. Helm creates objects, which is laxer than an apply. */
import type { RuleInfo } from '../../../core/finding';
import { formatPath, type Path } from '../../../core/path';
import * as schema from '../../../schema/rules';
import * as builtin from '../../builtin/rules';
import * as crds from '../../crds/rules';
import * as custom from '../../custom-resources/rules';
import * as embedded from '../../embedded/rules';
import * as wiring from '../../wiring/rules';

export type Consequence =
  /** The install fails. */
  | 'refused'
  /** It installs, and the server drops the field. */
  | 'dropped'
  /** The server takes it, and the pod or the program that it is for does not start. */
  | 'broken'
  /** It installs and starts, and may not do what is meant. */
  | 'doubtful'
  /** It installs, and charts are commonly used so. */
  | 'harmless';

const REFUSED = new Set<RuleInfo>([
  ...[schema, builtin, crds, custom].flatMap((family) => Object.values(family)),
  wiring.alreadyTaken,
  wiring.duplicateObject,
]);

/** The pods start all the same, so Helm's wait ends well. */
const DOUBTFUL = new Set([
  wiring.missingServicePort,
  wiring.routeNotAccepted,
  wiring.replicasWithAutoscaler,
  wiring.invalidScaleTarget,
  wiring.unsetVariable,
]);

/** A second env item of one name is how people override a chart's. */
const MAY_REPEAT =
  /\.(?:env|imagePullSecrets|hostAliases|finalizers|[cC]ontainers\[\d+\]\.ports)\[\d+\](?:\.name)?$|^secrets\[/;
const MAY_BE_EMPTY = /(?:^|\.)imagePullSecrets\[\d+\]\.name$/;

/** They judge one value by itself, so they hold whichever branches the templates take. */
const OF_ONE_VALUE = new Set([
  ...[schema.unknownField, schema.wrongType, schema.unsupportedValue, schema.invalidFormat, schema.outOfRange],
  ...[builtin.invalidName, builtin.invalidLabel, builtin.invalidDataKey, builtin.fileMode, builtin.invalidSchedule],
  ...[embedded.invalidPromql, embedded.unknownConfigKey],
]);

const ABOUT_CONTENT = new Set<RuleInfo>(Object.values(embedded));

/** It judges what an object holds for another program. */
export const isAboutContent = (rule: RuleInfo): boolean => ABOUT_CONTENT.has(rule);

export const judgesOneValue = (rule: RuleInfo): boolean => OF_ONE_VALUE.has(rule);

export function consequenceOf(rule: RuleInfo, path: Path, message: string, isBuiltin: boolean): Consequence {
  if (rule === schema.unknownField || rule === custom.droppedField) return 'dropped';
  if (rule === custom.statusLeftOut) return 'harmless';
  if (isBuiltin && rule === schema.duplicateItem && /^Item \d/.test(message) && MAY_REPEAT.test(formatPath(path))) {
    return 'harmless';
  }
  if (isBuiltin && rule === schema.requiredField && MAY_BE_EMPTY.test(formatPath(path))) return 'harmless';
  return REFUSED.has(rule) ? 'refused' : DOUBTFUL.has(rule) ? 'doubtful' : 'broken';
}
