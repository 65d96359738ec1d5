export const NOT_RUN = "Not run, because an earlier call of the same reply had to wait for a person. Call it again.";
