/** Importing a Markdown file gives its text. The bundler and the test runner are both set up for it. */
declare module "*.md" {
  const text: string;
  export default text;
}
