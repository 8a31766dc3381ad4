/** A state as it was, to be restored in place: the same objects get their members back, so closures and identities survive. */
import { eachHeld, imageOf, putBack, sameImage, type Image } from "./images.js";

/** Past this many objects, what all runs share is taken never to change. */
const MOST_CONSTANTS_RESTORED = 1000;
const MOST_VALUES_SHOWN = 200;
const MOST_STEPS_TOLD = 12;

/** Snapshots share the images of objects that did not change between them. */
const latest = new WeakMap<object, Image>();

export class Snapshot {
  readonly images: Image[] = [];
  /** The path of the first part that cannot be restored, and why. */
  readonly unsaved?: string;
  private readonly leftOut = new Map<unknown, readonly string[]>();

  /** Each root has the name with which its paths begin. */
  constructor(roots: { state: unknown } & Record<string, unknown>, transient: readonly string[], constants = new Constants()) {
    this.leftOut.set(roots.state, transient);
    const ways = new Map<object, Way>();
    for (const [key, root] of Object.entries(roots)) if (root === Object(root)) ways.set(root as object, { key });
    for (const [object, way] of ways) {
      const isConstant = constants.all.has(object);
      if (isConstant && constants.all.size > MOST_CONSTANTS_RESTORED) continue;
      const image = this.shared(imageOf(object, this.leftOut.get(object)));
      if (image.trouble && !isConstant) this.unsaved ??= `${pathOf(way)}: ${image.trouble}`;
      this.images.push(image);
      eachHeld(image, (held, key) => ways.has(held) || ways.set(held, { key, from: way }));
    }
  }

  restore(): void {
    for (const was of this.images) {
      const now = imageOf(was.object, this.leftOut.get(was.object));
      if (!sameImage(was, now)) putBack(was, now);
    }
  }

  private shared(image: Image): Image {
    const last = latest.get(image.object);
    if (last && last.trouble === image.trouble && sameImage(last, image)) return last;
    latest.set(image.object, image);
    return image;
  }
}

interface Way {
  key: PropertyKey;
  from?: Way;
}

function pathOf(end: Way): string {
  const steps: string[] = [];
  for (let way: Way | undefined = end; way; way = way.from) {
    steps.push(!way.from ? String(way.key) : typeof way.key === "number" ? `[${way.key}]` : `.${String(way.key)}`);
  }
  steps.reverse().splice(MOST_STEPS_TOLD / 2, steps.length - MOST_STEPS_TOLD, ...(steps.length > MOST_STEPS_TOLD ? [".."] : []));
  return steps.join("");
}

/** What two starts share and neither changes, such as an engine or a table of items. */
export class Constants {
  readonly all = new Set<object>();
  /** Those that stay out of saves and hashes: all but small plain data. */
  readonly unshown = new Set<object>();

  static between(first: Snapshot, second: Snapshot): Constants {
    const constants = new Constants();
    const earlier = new Set(first.images);
    if (first.images[0]?.object === second.images[0]?.object) return constants;
    const holders = new Map<object, object[]>(second.images.map(({ object }) => [object, []]));
    for (const image of second.images) eachHeld(image, (held) => holders.get(held)?.push(image.object));
    const changing = new Set(second.images.filter((image) => !earlier.has(image)).map(({ object }) => object));
    for (const object of changing) holders.get(object)?.forEach((holder) => changing.add(holder));
    const sizes = new Map<object, number>();
    for (const image of second.images.filter(({ object }) => !changing.has(object)).reverse()) {
      let size = image.prototype === Object.prototype || image.prototype === Array.prototype ? image.keys.length + image.inner.length : Infinity;
      eachHeld(image, (held) => (size += typeof held === "function" ? 0 : (sizes.get(held) ?? Infinity)));
      sizes.set(image.object, size);
      constants.all.add(image.object);
      if (size > MOST_VALUES_SHOWN) constants.unshown.add(image.object);
    }
    return constants;
  }
}
