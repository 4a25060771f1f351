/** In a file of its own, so that the preload need not bundle the schemas. */
export const DESKTOP_CHANNEL = 'swarmdeck'
