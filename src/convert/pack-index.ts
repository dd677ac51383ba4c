export { type GenerateOptions, generateFile, generateRecords } from './generate.js';
export { type PackOptions, type PackSummary, packDirectory, type UnpackOptions, unpackFiles } from './pack.js';
