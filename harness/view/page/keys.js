// The keys of a run's page.
import { byId } from "./dom.js";
/** @import { Player } from "./player.js" */
/** @import { Steps } from "./steps.js" */
/** @import { StoryPanel } from "./story.js" */

/** Whether the element that has the focus needs this key for itself. @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (!(target instanceof Element) || key === "Escape") return false;
  return target.matches("select, [type=search], [type=number]") || (key === " " && target.matches("button, summary, [type=checkbox]"));
}

/** @param {Player} player @param {Steps} steps @param {StoryPanel} story */
export function listenToKeys(player, steps, story) {
  /** @type {Record<string, (stride: number) => void>} */
  const deeds = {
    " ": () => player.playOrPause(),
    ArrowLeft: (stride) => player.goTo(player.tick - stride),
    ArrowRight: (stride) => player.goTo(player.tick + stride),
    Home: () => player.goTo(0),
    End: () => player.goTo(Infinity),
    j: () => player.goTo(steps.neighbour(1, false)),
    k: () => player.goTo(steps.neighbour(-1, false)),
    n: () => player.goTo(steps.neighbour(1, true)),
    p: () => player.goTo(steps.neighbour(-1, true)),
    "+": () => player.changeSpeed(1),
    "-": () => player.changeSpeed(-1),
    "/": () => byId("filter").focus(),
    Escape: () => story.close(),
  };
  addEventListener("keydown", (event) => {
    if (isTaken(event) || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(deeds, event.key)) return;
    event.preventDefault();
    deeds[event.key](event.shiftKey ? 100 : 1);
  });
}
