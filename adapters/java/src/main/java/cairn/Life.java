package cairn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;

/** The time from one start to the next: its actions, and the stores that it has opened. */
final class Life {
    /** Those that were wrapped before any start. In a live server that is all of them. */
    private static final Set<Store> LASTING = Collections.newSetFromMap(new WeakHashMap<>());
    private static Life current;

    final Scheduler scheduler = new Scheduler();

    private final Set<Store> open = new LinkedHashSet<>();
    private final Set<Object> wrapped = Collections.newSetFromMap(new IdentityHashMap<>());

    static synchronized Life begin() {
        current = new Life();
        LASTING.forEach(current::leaveOutOfTheState);
        return current;
    }

    static synchronized void note(Store store, boolean isTheGames) {
        if (current == null) {
            LASTING.add(store);
            return;
        }
        if (store.target instanceof AutoCloseable) {
            current.open.add(store);
        }
        if (isTheGames) {
            current.leaveOutOfTheState(store);
        }
    }

    static synchronized void forget(Store store) {
        (current != null && current.open.contains(store) ? current.open : LASTING).remove(store);
    }

    boolean hasStores() {
        return !wrapped.isEmpty();
    }

    boolean isStore(Object value) {
        return wrapped.contains(value);
    }

    void end() throws InterruptedException {
        scheduler.abandon();
        List<Store> stores = new ArrayList<>();
        Set<Object> lasting = Collections.newSetFromMap(new IdentityHashMap<>());
        synchronized (Life.class) {
            stores.addAll(LASTING);
            stores.addAll(open);
            LASTING.forEach(store -> lasting.add(store.target));
            open.clear();
            current = null;
        }
        Collections.reverse(stores);
        // A connection that waits for a lock cannot be closed before the lock's holder is.
        var byBusy = stores.stream().collect(Collectors.partitioningBy(scheduler::isBusy));
        for (boolean busy : List.of(false, true)) {
            byBusy.get(busy).forEach(store -> store.drop(!lasting.contains(store.target)));
        }
        scheduler.awaitUnwinding();
    }

    private void leaveOutOfTheState(Store store) {
        wrapped.add(store.target);
        wrapped.add(store.proxy);
    }
}
