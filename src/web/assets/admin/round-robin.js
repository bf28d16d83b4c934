// The fields of a new round robin. It needs its entrants from the start, so they are made along with it.

import { allowedClocks, clockName } from "../lib/clocks.js";
import { html } from "../lib/dom.js";
import { field, InputError } from "../ui/forms.js";
import { createPastedNames, listedContests } from "./add-entrants.js";
import { admin } from "./shared/client.js";
import { MOST_PAIRED } from "./shared/parts.js";
import { completeRoster, forgetRoster, rosterOf, saveRoster } from "./shared/roster.js";
/** @import { TimeControl } from "../lib/clocks.js" */
/** @import { Schemas } from "../turnkeep/index.js" */
/** @import { Outcome } from "../ui/forms.js" */
/** @import { Line } from "./shared/roster.js" */

/** The roster of a contest that does not exist yet. No contest can have this id. */
const DRAFT = "(draft)";
const USUAL_TURN_SECONDS = 60;

/** @param {Line[]} lines The new lines. Each takes the player that a failed attempt has made for its name, if there is one. */
function saveDraft(lines) {
  const made = Map.groupBy(rosterOf(DRAFT), ({ listed }) => listed);
  saveRoster(DRAFT, lines.map((line) => ({ ...line, ...made.get(line.listed)?.shift(), isEntered: false })));
}

/** @param {Outcome} outcome */
export function createRoundRobinFields(outcome) {
  const clock = html("select", {});
  const rounds = html("input", { type: "number", value: 1, min: 1, max: 1000, required: true });
  const earlier = html("select", {}, html("option", { value: "" }, "Nobody"));
  const pasted = createPastedNames(() => []);
  const content = html("div", { class: "stack" },
    html("div", { class: "fields" }, field("Clock", clock), field("Games each way", rounds), field("Also everyone from", earlier)),
    html("p", { class: "muted" }, "Everyone meets everyone else, that many times in each seat. Whoever runs out of time loses."),
    ...pasted.elements);
  /** @type {TimeControl[]} */
  let clocks = [];
  let seats = {};
  // Without the list, pasted names still serve.
  listedContests().then((options) => earlier.append(...options), () => {});

  return {
    element: content,

    /** @param {Schemas["Kind"]} kind */
    useKind({ players, options_schema }) {
      const { turn_seconds = {}, bank_seconds } = Object(options_schema).properties ?? {};
      clocks = allowedClocks(turn_seconds, Boolean(bank_seconds));
      clock.replaceChildren(
        ...clocks.map((each) => html("option", { selected: each.turn_seconds === USUAL_TURN_SECONDS }, clockName(each))),
      );
      seats = players.max > 2 ? { players: 2 } : {};
    },

    /**
     * Makes the entrants, and then the contest.
     * @param {{id: string, options?: object}} plan The fields that both formats have. Its options prevail over the clock.
     * @param {(request: object) => Promise<Schemas["Contest"]>} create
     */
    async make(plan, create) {
      const copied = earlier.value ? ((await admin("GET", `/v1/contests/${earlier.value}`)).entrants ?? []) : [];
      const lines = pasted.lines();
      const count = copied.length + lines.length;
      if (count < 2 || count > MOST_PAIRED) throw new InputError(`A round robin needs 2 to ${MOST_PAIRED} entrants, not ${count}.`);
      const options = { ...seats, ...clocks[clock.selectedIndex], ...plan.options };
      let series = "";
      saveDraft(lines);
      await completeRoster(DRAFT, (done, all) => outcome.say(`Making player ${done + 1} of ${all}…`), async (ids) => {
        ({ series } = await create({ ...plan, options, deals: rounds.valueAsNumber, entrants: [...copied, ...ids] }));
      });
      saveRoster(series, rosterOf(DRAFT));
      forgetRoster(DRAFT);
      return series;
    },
  };
}
