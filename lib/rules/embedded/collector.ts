/** The pipelines of the OpenTelemetry collector, which may name only the components that its configuration defines. */
import { suggestOneOf } from '../../core/suggest';
import type { Field } from '../../schema/field';
import type { Check } from '../builtin/dsl/values';
import { ANYTHING, type ConfigSchema, needs, refuse, words } from './config-schema';

function checkDefined(list: Field, config: Field): void {
  const section = String(list.name);
  // A connector is the exporter of one pipeline and the receiver of another.
  const homes = [section, ...(/receivers|exporters/.test(section) ? ['connectors'] : [])].map((key) => config.get(key));
  for (const item of list.items) {
    const { text } = item;
    if (text === undefined || text.includes('${') || homes.some((home) => home.has(text) || home.get(text).isUnknown))
      continue;
    const defined = homes.flatMap(({ entries }) => entries.flatMap(({ name }) => name ?? []));
    const others = defined.length > 0 && !item.isSecret ? `, or ${suggestOneOf(text, defined)}` : '.';
    refuse(item, `Nothing under ${section} defines ${item.shown}.`, `define it there${others}`);
  }
}

function checkConnected(config: Field): void {
  const pipelines = config.at('service', 'pipelines').entries;
  const lists = ['receivers', 'exporters'].map((key) => pipelines.map((pipeline) => pipeline.get(key)));
  const sides = lists.map((side) => side.flatMap(({ items }) => items));
  const names = sides.map((items) => items.map(({ text }) => text));
  if (lists.flat().some(({ isUnknown }) => isUnknown) || names.flat().includes(undefined)) return;
  for (const item of sides.flat()) {
    if (!config.get('connectors').has(item.text ?? '') || names.every((side) => side.includes(item.text))) continue;
    const fix = 'list it as an exporter of one pipeline and a receiver of another.';
    refuse(item, 'This connector has only one end.', fix);
  }
}

export const checkPipelines: Check = (config) => {
  checkConnected(config);
  checkDefined(config.at('service', 'extensions'), config);
  for (const pipeline of config.at('service', 'pipelines').entries) {
    if (!/^(traces|metrics|logs|profiles)(\/|$)/.test(pipeline.name ?? 'logs')) {
      refuse(pipeline, "A pipeline's name starts with its signal.", 'name it traces, metrics or logs, or logs/name.');
    }
    if (pipeline.isSet) needs('receivers exporters')(pipeline);
    for (const key of words('receivers processors exporters')) checkDefined(pipeline.get(key), config);
  }
};

export const COLLECTOR_CONFIG: ConfigSchema = {
  type: 'object',
  properties: Object.fromEntries(
    words('receivers processors exporters connectors extensions service').map((key) => [key, ANYTHING]),
  ),
  additionalProperties: true,
  check: checkPipelines,
};
