/** The library's WebAssembly in base64. `src/node/build.ts` writes the module during the build. */
export const binary: string;
