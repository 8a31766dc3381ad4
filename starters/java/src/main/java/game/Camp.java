package game;

import java.util.Map;
import java.util.TreeMap;

/** Two players dig for coins, and share a chest. */
final class Camp {
    /** As an amount to withdraw. */
    static final long EVERYTHING = 0;

    final Map<Long, Long> purses = new TreeMap<>(Map.of(1L, 0L, 2L, 0L));
    long chest;

    void dig(long player, long coins) {
        purses.merge(player, coins, Long::sum);
    }

    boolean deposit(long player, long coins) {
        if (coins < 1 || coins > purses.getOrDefault(player, 0L)) {
            return false;
        }
        purses.merge(player, -coins, Long::sum);
        chest += coins;
        return true;
    }

    boolean withdraw(long player, long coins) {
        if (!purses.containsKey(player) || coins < 0 || coins > chest) {
            return false;
        }
        long taken = coins == EVERYTHING ? chest : coins;
        purses.merge(player, taken, Long::sum);
        // coins = taken; // MEND
        chest -= coins;
        return true;
    }
}
