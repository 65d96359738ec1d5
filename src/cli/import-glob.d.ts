interface ImportMeta {
  /** The bundler replaces it with a lazy import for each file that matches. */
  glob<Module>(pattern: string): Record<string, () => Promise<Module>>;
}
