/** The compiled crate, in base64. The build supplies it. */
export const WASM: string;
