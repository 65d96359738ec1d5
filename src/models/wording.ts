/** Stands in for blank text, which some providers refuse. */
export const BLANK = "(empty)";

/** The name of a call that came without one. The loop answers it like any call of an unknown tool. */
export const UNNAMED_TOOL = "unnamed_tool";

export const imagesWithheld = (text: string): string =>
  `${text}\n[You cannot see the image here: this model takes no images, or its provider refused this one. Do not guess what it shows. Go on without it, and tell the user if it matters.]`;

export const IMAGES_OF_RESULTS = "The images of the tool results above, in order:";
