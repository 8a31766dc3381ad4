package cairn;

import com.google.gson.JsonArray;
import java.util.List;

/** SplitMix64. It gives the same numbers in each of cairn's libraries. */
public final class Dice {
    static volatile JsonArray draws;

    private long state;

    public Dice(long seed) {
        state = seed;
    }

    public int below(int bound) {
        return (int) below((long) bound);
    }

    public long below(long bound) {
        if (bound < 1) {
            throw new IllegalArgumentException("no number is from 0 and below " + bound);
        }
        state += 0x9E3779B97F4A7C15L;
        long mixed = (state ^ state >>> 30) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
        return trace(Long.remainderUnsigned(mixed ^ mixed >>> 31, bound), 0);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Wrap what your own generator's method returns. The draw is placed at that method's caller. */
    public static <T> T traced(T value) {
        return trace(value, 1);
    }

    private static <T> T trace(T value, int framesUp) {
        var listed = draws;
        if (listed != null) {
            listed.add(Values.object("at", Places.ofCaller(framesUp), "value", String.valueOf(value)));
        }
        return value;
    }
}
