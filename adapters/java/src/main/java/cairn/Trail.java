package cairn;

import java.util.ArrayDeque;

/** The path to a value, which is spelled out only if it is needed. A step is a name or an index. */
record Trail(Trail parent, Object step, int depth) {
    private static final int MOST_STEPS_SHOWN = 60;

    static Trail of(String root) {
        return new Trail(null, root, 0);
    }

    Trail then(Object next) {
        return new Trail(this, next, depth + 1);
    }

    @Override
    public String toString() {
        var steps = new ArrayDeque<String>();
        Trail at = this;
        for (; at.parent != null && steps.size() < MOST_STEPS_SHOWN; at = at.parent) {
            steps.push(at.step instanceof Integer ? "[" + at.step + "]" : "." + at.step);
        }
        return (at.parent == null ? at.step : "..") + String.join("", steps);
    }
}
