/** The server enforces these. Knowing them here saves the user a refusal. */

export const MAX_TASK_CHARS = 4000;
export const MAX_DRAFT_CHARS = 60_000;
export const MAX_MEMORY_CHARS = 4000;
export const MAX_USER_CHARS = 200;
export const MAX_QUERY_CHARS = 200;
export const MAX_FILES = 200;
