import type { RuleInfo } from '../core/finding';
import { STRUCTURE_RULES } from '../schema/rules';
import { YAML_RULES } from '../yaml';
import { ACROSS_OBJECT_RULES } from './wiring';
import { invalidExpression } from './builtin/admission/expression';
import { invalidDataKey } from './builtin/config';
import { METADATA_RULES } from './builtin/metadata';
import { POD_RULES } from './builtin/pod';
import { ROW_RULES } from './builtin/dsl/values';
import { WORKLOAD_RULES } from './builtin/workloads';
import { CARRYING_RULES } from './providers/transport-limits';
import { OBJECT_RULES } from '../check/check-object';
import { CONSTRUCT_RULES } from './constructs/rules';
import { CUSTOM_RULES } from './custom-resources';
import { HELM_RULES } from './helm';
import { KIND_RULES } from './builtin/kinds';
import { PROVIDER_RULES } from './providers';
import { RAW_RULES } from './audit/raw-resources';
import { SECRET_RULES } from './secrets';
import { VIA_HELM_RULES } from './providers/via-helm';
import { WHOLE_TOKEN_RULES } from './providers/whole-token';

/** Every rule, under the headings of the rule reference. */
export const RULE_FAMILIES: Readonly<Record<string, readonly RuleInfo[]>> = {
  'Files and YAML': YAML_RULES,
  'Constructs and values': [...CONSTRUCT_RULES, ...CARRYING_RULES],
  'Kinds and fields': [
    ...KIND_RULES,
    ...OBJECT_RULES,
    ...STRUCTURE_RULES,
    ...ROW_RULES,
    ...METADATA_RULES,
    invalidDataKey,
    invalidExpression,
  ],
  'Pods and workloads': [...POD_RULES, ...WORKLOAD_RULES],
  'Custom resources and CRDs': CUSTOM_RULES,
  'Across objects': ACROSS_OBJECT_RULES,
  "The provider's limits": [...PROVIDER_RULES, ...WHOLE_TOKEN_RULES, ...VIA_HELM_RULES],
  Secrets: SECRET_RULES,
  Helm: HELM_RULES,
  'Raw resources under audit': RAW_RULES,
};

export const RULES: readonly RuleInfo[] = Object.values(RULE_FAMILIES).flat();
