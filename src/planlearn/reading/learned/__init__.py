"""What a question learns from reviewed answers: where to look (`ranker`), what counts (`guideline`,
and examples), how sure to be (`calibration`) and what to skip. A `Lesson` has them all, and the
`Tutor` keeps each question's up to date."""
