import { ConfigMapVolume } from 'cdktf-safe-k8s';
import type { RuleCase } from '../../../support/rule-case';
import { folderWith } from '../../../support/stack';

const volume = (props) => (stack) => new ConfigMapVolume(stack, 'files', { name: 'web', namespace: 'shop', ...props });
const pem = (label: string) => `-----BEGIN ${label}-----\n${'A'.repeat(64)}\n-----END ${label}-----\n`;
const withHidden = () => folderWith({ 'index.html': '', '.htaccess': '' });

export const cases: RuleCase[] = [
  {
    title: 'a hidden file in the directory',
    rule: 'file-left-out',
    path: 'directory',
    refused: (stack) => volume({ directory: withHidden() })(stack),
    accepted: (stack) => volume({ directory: withHidden(), include: ['.htaccess'] })(stack),
  },
  {
    title: 'a private key among the files',
    rule: 'private-key-in-config-map',
    path: 'data.key',
    refused: volume({ files: { key: pem('PRIVATE KEY') } }),
    accepted: volume({ files: { key: pem('PUBLIC KEY') } }),
  },
];
