export const configMap = (data, name = 'config') => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });

export const monitoring = (kind, spec, version = 'v1') => ({
  apiVersion: `monitoring.coreos.com/${version}`,
  kind,
  metadata: { name: 'shop' },
  spec,
});

export const alerting = (rule) =>
  monitoring('PrometheusRule', { groups: [{ name: 'shop', rules: [{ alert: 'Down', expr: 'up == 0', ...rule }] }] });
