import { FileModeStack } from './file-mode';
import { GeneratedCrdStack } from './generated-crd';
import { HelmCommaStack } from './helm-comma';
import { HelmListStack } from './helm-list';
import { KnativeServiceStack } from './knative-service';
import { ShopStack } from './shop';

export const STACKS = {
  'knative-service': KnativeServiceStack,
  'generated-crd': GeneratedCrdStack,
  'helm-list': HelmListStack,
  'helm-comma': HelmCommaStack,
  'file-mode': FileModeStack,
  shop: ShopStack,
};
