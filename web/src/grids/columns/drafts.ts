/** Columns as they are being edited, and as the server takes them. */

import type { Question } from "../types";

export interface Draft {
  key: string;
  heading: string;
  text: string;
  /** Empty: the model infers it. */
  type: NonNullable<Question["type"]> | "";
  choices: string;
  guideline: string;
  /** The server makes a column for each. */
  years: string;
}

let made = 0;

export const draftOf = (question?: Question): Draft => ({
  key: String(made++),
  heading: question && question.heading !== question.text ? question.heading : "",
  text: question?.text ?? "",
  type: (question?.type_is_set && question.type) || "",
  choices: question?.choices.join("; ") ?? "",
  guideline: question?.guideline ?? "",
  years: "",
});

export const isBlank = ({ heading, text }: Draft) => !(heading + text).trim();

export const asLines = (drafts: Draft[]) => drafts.filter((one) => !isBlank(one)).flatMap(linesOf);

function linesOf({ heading, text, type, choices, guideline, years }: Draft) {
  const asked = [heading.trim(), text.trim()].filter(Boolean).join(" | ");
  const settings = [
    type && `type: ${type}`,
    type === "choice" && `choices: ${choices}`,
    guideline.trim() && `guideline: ${guideline}`,
    text.includes("{year}") && years.trim() && `years: ${years}`,
  ];
  return [asked.startsWith("#") ? `\\${asked}` : asked, ...settings.flatMap((one) => one || [])];
}
