/** The kinds that every provider takes, each with how its files begin. */
const SIGNATURES = [
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
] as const;

export const IMAGE_TYPES = SIGNATURES.map(([type]) => type);
export const SIGNATURE_BYTES = 12;
export const MAX_IMAGE_BYTES = 10 * 2 ** 20;

export interface Image {
  mediaType: (typeof IMAGE_TYPES)[number];
  /** The file's bytes, in base64. */
  data: string;
}

/** Judged by the first bytes, since providers refuse an image whose type is not what its name says. */
export function imageTypeOf(bytes: Uint8Array): Image["mediaType"] | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

export function imageOf(bytes: Uint8Array): Image | undefined {
  const mediaType = imageTypeOf(bytes);
  return mediaType && { mediaType, data: Buffer.from(bytes).toString("base64") };
}

export const dataUrlOf = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`;
