"""What a question learns from reviewed answers: where to look (`ranker`), what counts (`guideline`,
and examples), how sure to be and what to skip. A `Lesson` has them all, the `tutor` keeps each
question's up to date, and `advice` is what the reader is given of it."""
