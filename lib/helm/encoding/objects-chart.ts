import type { ValueMap } from '../../core/value';

/** The chart behind viaHelm. It prints each of `.Values.objects` as JSON, so that nothing in them is a template. */
export const OBJECTS_CHART: Readonly<Record<string, string>> = {
  'Chart.yaml': 'apiVersion: v2\nname: objects\ndescription: Delivers the objects in its values.\nversion: 1.0.0\n',
  // YAML would read a raw U+0085 as a line break.
  'templates/objects.yaml': String.raw`{{- range .Values.objects }}
---
{{ toJson . | replace "\u0085" "\\u0085" }}
{{- end }}
`,
};

/** The values that deliver one object. Each has a document to itself, so that a plan shows only those that change. */
export function objectValues(key: string, object: ValueMap): ValueMap {
  return { objects: { [key]: object } };
}
