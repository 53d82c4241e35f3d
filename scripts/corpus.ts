import * as path from 'node:path';

/** The folder of real manifests from public projects. They are not part of the repository. */
export const CORPUS = process.env.CORPUS ?? path.resolve(__dirname, '../../shared/corpus');
