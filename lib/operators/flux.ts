import { stated } from '../rules/wiring/references';
import type { Operator } from './operator';

export const operator: Operator = {
  name: 'Flux',
  kinds: {
    'Kustomization.kustomize.toolkit.fluxcd.io': { deploysTo: ['spec', 'targetNamespace'] },
    'HelmRelease.helm.toolkit.fluxcd.io': {
      scope: 'Namespaced',
      deploysTo: ['spec', 'targetNamespace'],
      references: [
        ['spec.chart.spec.sourceRef.name', stated('source.toolkit.fluxcd.io')],
        ['spec.chartRef.name', stated('source.toolkit.fluxcd.io')],
      ],
      nullsMatter: { below: 'values', instead: 'put it as YAML text in a ConfigMap that spec.valuesFrom names' },
    },
  },
};
