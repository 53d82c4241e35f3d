import { fixture, spoiled } from '../../../../support/fixtures';
import type { RuleCase } from '../../../../support/rule-case';

const secret = (name) => fixture('config.yaml', 'Secret', name);
const account = 'metadata.annotations[kubernetes.io/service-account.name]';

export const cases: RuleCase[] = [
  ...spoiled(
    fixture('config.yaml', 'ConfigMap'),
    ['invalid-data-key', 'data[conf/app.ini]', 'text'],
    ['duplicate-item', 'data[logo.png]', 'text'],
    ['out-of-range', 'data.large', 'é'.repeat(512 * 1024), 'data'],
  ),
  ...spoiled(secret('opaque'), ['invalid-format', 'data.first', 'not base64']),
  ...spoiled(secret('shop-tls'), ['required-field', 'data[tls.crt]', undefined]),
  ...spoiled(secret('registry'), ['invalid-format', 'stringData[.dockerconfigjson]', 'auths: {}']),
  ...spoiled(secret('ssh'), ['required-field', 'data.ssh-privatekey', '']),
  ...spoiled(secret('login'), ['required-field', 'stringData', { user: 'shop' }, 'data.username']),
  ...spoiled(secret('shop-token'), ['required-field', account, undefined]),
];
