export const loadPack = () => import('./pack.js');
export const loadUnpack = () => import('./unpack.js');
