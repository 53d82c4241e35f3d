import type { Path } from '../../core/path';
import { invalidVolume } from '../../rules/props/rules';
import type { ConstructOrigin } from '../../synth/construct-origin';
import { deferFinding } from '../../synth/emit/register';

export function refuse(origin: ConstructOrigin, path: Path, message: string, fix: string): undefined {
  deferFinding(origin, { rule: invalidVolume, path, message, fix });
}
