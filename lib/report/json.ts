import type { CheckReport } from './check-report';

export function formatJson({ passed, findings, acknowledged, skipped, unchecked }: CheckReport): string {
  return JSON.stringify({ passed, findings, acknowledged, skipped, unchecked }, undefined, 2);
}
