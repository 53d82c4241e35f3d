import * as path from 'node:path';
import ts from 'typescript';

const ROOT = path.resolve(__dirname, '../..');

/** A language service over these files, which import 'cdktf-safe-k8s' as a user's strict project does. */
export function compile(files: Record<string, string>, options: ts.CompilerOptions = {}) {
  const pathOf = (name: string) => path.join(ROOT, 'test', `${name}.virtual.ts`);
  const texts = new Map(Object.entries(files).map(([name, text]) => [pathOf(name), text]));
  const read = (file: string) => texts.get(file) ?? ts.sys.readFile(file);
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    readFile: read,
    fileExists: (file) => texts.has(file) || ts.sys.fileExists(file),
    getScriptFileNames: () => [...texts.keys()],
    getProjectVersion: () => '1',
    getScriptVersion: () => '1',
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(read(file) ?? ''),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getCompilationSettings: () => ({
      strict: true,
      skipLibCheck: true,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Node16,
      types: ['node'],
      paths: {
        'cdktf-safe-k8s': [path.join(ROOT, 'lib/index.ts')],
        'cdktf-safe-k8s/testing': [path.join(ROOT, 'lib/testing.ts')],
      },
      ...options,
    }),
  });
  return {
    /** Each error, with the text that the editor underlines. */
    errors: (name: string) =>
      [...service.getSyntacticDiagnostics(pathOf(name)), ...service.getSemanticDiagnostics(pathOf(name))].map(
        ({ start, length, messageText }) => ({
          at: files[name].slice(start, start + length),
          message: ts.flattenDiagnosticMessageText(messageText, '\n'),
        }),
      ),
    /** What the editor offers at the comment `/*^*\/`, or at the end of the string before it. */
    completions(name: string) {
      const offset = files[name].search(/'?\/\*\^\*\//);
      return service.getCompletionsAtPosition(pathOf(name), offset, {})?.entries.map((entry) => entry.name);
    },
  };
}
