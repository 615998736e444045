// The filter for the dates on which photos were taken.

import { amended, go } from "../address.js";
import { el } from "../dom.js";
import { YearHistogram } from "./years.js";

const LABELS = { after: "From", before: "Before" };

export const dateFilter = {
  parameters: ["after", "before"],
  scope: (given) => ({ after: given.get("after"), before: given.get("before") }),
  summary: ({ after, before }) =>
    [after && `from ${after}`, before && `before ${before}`].filter(Boolean).join(", "),
  problem,
  control,
};

function problem({ after, before }) {
  const [start, end] = [after, before].map(firstMomentOf);
  if (!start || !end || start < end) return null;
  return (
    `No photo can be both from ${after} and before ${before}. ` +
    "Make “From” earlier than “Before”"
  );
}

function control() {
  const inputs = Object.keys(LABELS).map(dateInput);
  const labels = inputs.map((input) => el("label", {}, LABELS[input.name], input));
  const histogram = new YearHistogram();
  return {
    element: el(".field-group", {}, histogram.element, labels),
    update(scope, facets) {
      histogram.show(facets.years, (year) => overlaps(year, scope));
      for (const input of inputs) {
        const day = firstMomentOf(scope[input.name]).split("T")[0];
        if (input.value !== day) input.value = day;
        input.ariaInvalid = Boolean(problem(scope));
      }
    },
  };
}

/** Returns whether a date is set, and the dates admit some of the year. */
function overlaps(year, { after, before }) {
  const [start, end, first, next] = [after, before, `${year}`, `${year + 1}`].map(firstMomentOf);
  return Boolean(start || end) && start < next && (!end || first < end);
}

function dateInput(name) {
  // While a year is being typed, it is too early to be valid.
  const onchange = ({ target }) => target.validity.valid && go(amended({ [name]: target.value }));
  return el("input", { type: "date", name, min: "1800-01-01", max: "9999-12-31", onchange });
}

/** Returns "2024" or "2024/6" as a whole ISO time, or an empty string for what is no date. */
function firstMomentOf(text) {
  const numbers = text?.match(/\d+/g)?.map((number) => number.padStart(2, "0")) ?? [];
  const [year, month = "01", day = "01", hour = "00", minute = "00", second = "00"] = numbers;
  return year?.length === 4 ? `${year}-${month}-${day}T${hour}:${minute}:${second}` : "";
}
