import { createInterface } from 'node:readline';
import { printable } from '../report/words';
import { CommandError } from './command-error';

/** A line on standard error. Standard output is kept for reports. */
export function progress(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export async function isConfirmed(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  try {
    for await (const answer of lines) {
      if (/^y(es)?$/i.test(answer.trim())) return true;
      print('Nothing was changed.');
      return false;
    }
  } finally {
    lines.close();
  }
  throw new CommandError('\nNo answer came, so nothing was changed. To go on without one, add --yes.');
}
