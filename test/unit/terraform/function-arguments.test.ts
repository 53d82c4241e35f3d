import { Fn, TerraformVariable } from 'cdktf';
import { SafeManifest } from 'cdktf-safe-k8s';
import { configMap } from '../../support/objects';
import { errorsOf } from '../../support/stack';

const errorsWith = (call) =>
  errorsOf((stack) => {
    const a = call(new TerraformVariable(stack, 'v', {}).stringValue);
    new SafeManifest(stack, 'a', { manifest: configMap('a', { a }) });
  });

test.each([
  () => Fn.base64encode('location ~ \\.php$'),
  () => Fn.base64encode('a\r\nb'),
  () => Fn.upper('%{time}'),
  () => Fn.jsonencode({ a: 'x", admin = "true' }),
  (token) => Fn.upper(Fn.join('/', [token, 'c:\\dir'])),
  (token) => Fn.upper(`${token}\\d`),
])('refuses text that cdktf would pass to a function unescaped: %s', (call) => {
  expect(errorsWith(call)).toEqual(['unescaped-argument data.a']);
});

test.each([
  () => Fn.base64encode('two\nlines, ${HOME} and 100%'),
  (token) => Fn.join('\\n', [token, 'a \\"b\\"', '\\\\d', '%%{time}']),
  (token) => Fn.replace(token, Fn.rawString('"'), ''),
  (token) => Fn.format('%s:%d', [`${token}-a`, 1]),
  (token) => Fn.jsonencode({ list: [token, true, null], 'a.b/c': {} }),
  (token) => Fn.lookup(Fn.merge([{ a: token }]), 'a', ''),
])('takes what Terraform can read: %s', (call) => {
  expect(errorsWith(call)).toEqual([]);
});
