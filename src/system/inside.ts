/** Whether `path` is `folder` or lies below it, going by the spelling alone. */
export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

/** Whether a relative path climbs out of the folder that it starts from. */
export const leadsOut = (relativePath: string): boolean => isInside("..", relativePath);
