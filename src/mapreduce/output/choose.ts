import { choiceOption } from '../../errors.js';
import type { Configuration } from '../configuration.js';
import type { OutputFormat } from './format.js';
import { sequenceFileOutput } from './sequence-file.js';
import { textOutput } from './text.js';

/** A job's own format, unless `seqfile.output.format` asks for the other kind. */
export function chooseOutput(format: OutputFormat, config: Configuration): OutputFormat {
  const asked = config.get('seqfile.output.format');
  if (asked === undefined) return format;
  const kind = choiceOption('the output format', asked, ['text', 'sequence-file']);
  if (kind === format.kind) return format;
  return { ...(kind === 'text' ? textOutput() : sequenceFileOutput()), types: format.types };
}
