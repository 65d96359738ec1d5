export const attached = (place: string, text: string): string =>
  `<attached path=${JSON.stringify(place)}>\n${text}\n</attached>`;

export const notShown = (what: string): string =>
  `[${what} was attached, but is neither text nor an image that can be shown]`;

export const ONLY_IMAGES = "(The user sent only this image.)";
