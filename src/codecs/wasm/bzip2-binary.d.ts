/** The library's WebAssembly in base64. `node/embed.ts` writes the module during the build. */
export const binary: string;
