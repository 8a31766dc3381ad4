package cairn;

import cairn.Play.Phase;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** Gives the turn to one action at a time, and lets held ones go on when another waits for them. */
final class Scheduler {
    private static final Duration POLL = Duration.ofNanos(100_000);
    private static final Duration UNWINDING = Duration.ofSeconds(20);

    volatile Thread thread;

    private final List<Play> begun = new CopyOnWriteArrayList<>();
    private final List<Play> held = new ArrayList<>();
    /** Those that want to go on, of which all but the one with the turn had to wait. The latest is first. */
    private final List<Play> wanting = new CopyOnWriteArrayList<>();
    private final Postgres postgres = new Postgres();
    private volatile Play turn;
    private boolean stopped;

    boolean isIdle() {
        return begun.isEmpty();
    }

    boolean hasStopped() {
        return stopped;
    }

    boolean hasTurn(Play play) {
        return turn == play;
    }

    void begin(Play play, List<Fault> faults, Results results) throws Exception {
        play.plan(faults);
        if (isIdle() && !play.mayPause()) {
            play.runHere();
            play.conclude(results);
        } else {
            begun.add(play);
            drive(play, results);
        }
    }

    void release(int oldest, Results results) throws Exception {
        if (oldest >= 0 && oldest < held.size()) {
            drive(letGo(oldest), results);
        }
    }

    void describe(JsonObject reply) {
        if (!isIdle()) {
            reply.addProperty("waiting", begun.stream().filter(Play::isAction).count());
        }
        if (!held.isEmpty()) {
            reply.addProperty("paused", held.size());
        }
        if (stopped) {
            reply.addProperty("stopped", true);
        }
    }

    /** One that was woken takes its lock now, and not in a race with the next call of this one. */
    void settleOthers(Play running) {
        for (Play other : wanting) {
            if (other != running && other.waitsByProof) {
                mustWait(other);
            }
        }
    }

    /** From here on, no action that was begun reaches a store. */
    void abandon() throws InterruptedException {
        begun.forEach(Play::abandon);
        // A call that waits in a database would go through once the lock's holder is closed.
        for (Play play : begun) {
            Store inside = play.inside;
            if (inside != null && inside.cancel() && inside.database.isPostgres()) {
                play.thread.join(UNWINDING.toMillis());
            }
        }
        begun.forEach(Play::wake);
    }

    /** Whether an action waits in a call of that store's connection. */
    boolean isBusy(Store store) {
        return store.database != null && begun.stream().map(play -> play.inside)
            .anyMatch(inside -> inside != null && inside.database == store.database);
    }

    void awaitUnwinding() throws InterruptedException {
        postgres.close();
        var ending = List.copyOf(begun);
        begun.clear();
        for (Play play : ending) {
            play.thread.join(UNWINDING.toMillis());
            if (play.thread.isAlive()) {
                var stuck = new IllegalStateException("an action does not end after a restart: declare freshProcess");
                stuck.setStackTrace(play.thread.getStackTrace());
                throw stuck;
            }
        }
    }

    private Play letGo(int oldest) {
        Play play = held.remove(oldest);
        play.phase = Phase.READY;
        return play;
    }

    private void drive(Play first, Results results) throws Exception {
        thread = Thread.currentThread();
        Play next = first;
        while (next != null) {
            wanting.remove(next);
            wanting.add(0, next);
            turn = next;
            if (!runsIntoAWait(next)) {
                wanting.remove(next);
                setAside(next, results);
            }
            turn = null;
            next = stopped || wanting.isEmpty() ? null : choose();
        }
        for (Play interrupted : wanting) {
            if (!mustWait(interrupted) && interrupted.phase == Phase.ENDED) {
                setAside(interrupted, results);
            }
        }
    }

    /** Lets it run until it ends, pauses or must wait for another. */
    private boolean runsIntoAWait(Play play) {
        do {
            play.proceed();
            if (mustWait(play)) {
                return true;
            }
        } while (play.phase == Phase.READY);
        return false;
    }

    private void setAside(Play play, Results results) throws Exception {
        if (play.phase == Phase.ENDED) {
            begun.remove(play);
            play.conclude(results);
            return;
        }
        play.tellSoFar(results);
        if (play.phase == Phase.HELD) {
            held.add(play);
            held.sort((one, other) -> begun.indexOf(one) - begun.indexOf(other));
        } else {
            stopped = true;
        }
    }

    /** In a deadlock it goes round, until a database breaks it or cairn calls it a hang. */
    private Play choose() {
        while (true) {
            for (Play play : wanting) {
                if (!mustWait(play)) {
                    return play;
                }
            }
            if (!held.isEmpty()) {
                return letGo(0);
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** Watches it until it either no longer runs, or waits for another. */
    private boolean mustWait(Play play) {
        var watch = new Watch(play, begun, postgres);
        while (play.phase == Phase.RUNNING) {
            LockSupport.parkNanos(POLL.toNanos());
            if (begun.size() > 1 && play.phase == Phase.RUNNING && watch.seesWaiting()) {
                return true;
            }
        }
        return false;
    }
}
