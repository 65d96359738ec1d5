export const GO_ON = "The run was cut off. Go on with the job.";

export const tryAgain = (reason: string): string =>
  `The job is not done yet:\n${reason}\nFind the cause, and finish it.`;
