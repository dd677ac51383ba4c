export type { Damage } from '../reader-options.js';
export { type DamageReport, type RecoverOptions, recoverFile, verifyFile } from './files.js';
