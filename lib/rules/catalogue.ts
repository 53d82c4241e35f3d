import type { RuleInfo } from '../core/finding';
import { STRUCTURE_RULES } from '../schema/structure-rules';
import { YAML_RULES } from '../yaml';
import { ACROSS_OBJECT_RULES } from './across-objects';
import { invalidExpression } from './builtin/admission/expression';
import { invalidDataKey } from './builtin/config';
import { METADATA_RULES } from './builtin/metadata';
import { POD_RULES } from './builtin/pod';
import { ROW_RULES } from './builtin/rows';
import { WORKLOAD_RULES } from './builtin/workloads';
import { CARRYING_RULES } from './carrying';
import { OBJECT_RULES } from './check-object';
import { CONSTRUCT_RULES } from './construct-rules';
import { CUSTOM_RULES } from './custom';
import { HELM_RULES } from './helm';
import { KIND_RULES } from './kind';
import { PROVIDER_RULES } from './provider';
import { RAW_RULES } from './raw';
import { SECRET_RULES } from './secrets';
import { VIA_HELM_RULES } from './via-helm';
import { WHOLE_TOKEN_RULES } from './whole-token';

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
