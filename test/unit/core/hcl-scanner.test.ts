import { scanExpression, scanTemplates } from '../../../lib/core/hcl-scanner';

const namesIn = ({ traversals }) =>
  traversals.filter(({ steps }) => steps.length > 1).map(({ steps }) => steps.join('.'));

test.each([
  ['join("/", [var.a, "my_app.tgz"])', ['var.a']],
  [String.raw`"a_b.c \" d_e.f \\" == var.a`, ['var.a']],
  ['"a_b.c ${upper("d_e.f ${var.a}")} $${g_h.i} %%{j_k.l} m_n.o"', ['var.a']],
  ['"%{ if var.a }a_b.c%{ endif }"', ['var.a']],
  ['<<-EOT\n  a_b.c " ${var.a}\n  EOT\n== var.b', ['var.a', 'var.b']],
  ['var.a # a_b.c\n/* d_e.f " */ + var.b // g_h.i', ['var.a', 'var.b']],
  ['[for my_key, my_item in var.a : my_item.name]', ['var.a']],
  ['jsondecode(var.a).my_key.name', ['var.a']],
  ['a_b.c["d"][0].*.e[var.a].f', ['a_b.c.d.0.*.e.*.f', 'var.a']],
  ['{ a = "}" }[var.a] + 1.5e3', ['var.a']],
  ['"never closed a_b.c', []],
])('%j reads %j', (hcl, names) => expect(namesIn(scanExpression(hcl))).toEqual(names));

test('it tells which calls stand around each thing', () => {
  const { traversals, calls } = scanExpression('f(g(")", var.a), "h(", var.b)');
  expect(traversals.map(({ inside }) => inside)).toEqual([['f', 'g'], ['f']]);
  expect(calls.map(({ name }) => name)).toEqual(['f', 'g']);
});

test('in JSON only what stands in an interpolation is code', () => {
  expect(namesIn(scanTemplates({ '${var.a}': ['a_b.c " ${f("d_e.f", var.b)}'] }))).toEqual(['var.a', 'var.b']);
});
