package cairn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** One action in play, or the end of a tick. It has a thread only if it may have to pause. */
final class Play {
    interface Body {
        void play(Tick tick) throws Exception;
    }

    /** READY is for one that was woken or released, and waits only for the turn. */
    enum Phase { RUNNING, READY, HELD, STOPPED, ENDED }

    /** Unwinds an action whose life has ended. */
    static final class Abandoned extends Error {
        private static final long serialVersionUID = 1;

        Abandoned() {
            super("cairn has restarted the game", null, false, false);
        }
    }

    static final ThreadLocal<Play> CURRENT = new ThreadLocal<>();

    final List<String> calls = new ArrayList<>();
    final Scheduler scheduler;
    volatile Phase phase = Phase.RUNNING;
    volatile Thread thread;
    volatile Task task;
    /** The store that it is calling now. */
    volatile Store inside;
    volatile boolean waitsByProof;

    private final Ticket ticket;
    private final Tick tick;
    private final Body body;
    private final Set<Throwable> injected = Collections.newSetFromMap(new IdentityHashMap<>(1));
    private final Semaphore turn = new Semaphore(0);
    private List<Fault> faults = List.of();
    private volatile boolean abandoned;
    private Throwable outcome;

    /** The ticket is null for the end of a tick. */
    Play(Scheduler scheduler, Ticket ticket, Body body) {
        this.scheduler = scheduler;
        this.ticket = ticket;
        this.tick = new Tick(ticket);
        this.body = body;
    }

    void plan(List<Fault> planned) {
        faults = isAction() ? planned : planned.stream().filter(each -> each.kind() != Fault.Kind.HOLD).toList();
    }

    boolean isAction() {
        return ticket != null;
    }

    boolean mayPause() {
        return !faults.isEmpty() && faults.stream().anyMatch(fault -> fault.kind() != Fault.Kind.FAIL);
    }

    void runHere() {
        Play outer = CURRENT.get();
        CURRENT.set(this);
        try {
            body.play(tick);
        } catch (Exception | Error thrown) {
            outcome = thrown;
        } finally {
            CURRENT.set(outer);
            phase = Phase.ENDED;
        }
    }

    /** Starts it on its own thread, or lets it go on from a pause. */
    void proceed() {
        if (thread == null) {
            thread = new Thread(() -> {
                task = Task.current();
                runHere();
                LockSupport.unpark(scheduler.thread);
            }, "cairn action");
            thread.setDaemon(true);
            thread.start();
        } else if (phase == Phase.READY) {
            phase = Phase.RUNNING;
            turn.release();
        }
    }

    void abandon() {
        abandoned = true;
    }

    void wake() {
        // An interrupt within a store would close its file's channel, for every user of that file.
        if (phase == Phase.RUNNING && inside == null) {
            thread.interrupt();
        }
        turn.release();
    }

    /** Returns once it has the turn. It is the game's thread that calls this and the next two. */
    void takeTurn() {
        if (thread != null && !abandoned) {
            if (!scheduler.hasTurn(this)) {
                pause(Phase.READY);
            }
            scheduler.settleOthers(this);
        }
        if (abandoned) {
            throw new Abandoned();
        }
    }

    /** Meets the faults of that call, and tells whether it is to fail. */
    boolean meet(int call, boolean after) {
        boolean fails = false;
        for (Fault fault : faults) {
            if (fault.call() == call && fault.after() == after) {
                if (fault.kind() == Fault.Kind.FAIL) {
                    fails = true;
                } else {
                    pause(fault.kind() == Fault.Kind.HOLD ? Phase.HELD : Phase.STOPPED);
                }
            }
        }
        return fails;
    }

    Exception inject(Exception error) {
        injected.add(error);
        return error;
    }

    boolean hasFault(int call) {
        return faults.stream().anyMatch(fault -> fault.call() == call);
    }

    void tellSoFar(Results results) {
        tick.tellSoFar(results);
    }

    /** Throws if it has crashed. */
    void conclude(Results results) throws Exception {
        tick.end(results);
        Set<Throwable> causes = outcome == null ? Set.of() : Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = outcome; cause != null && causes.add(cause); cause = cause.getCause()) {
            if (isAction() && (cause instanceof Rejected || injected.contains(cause))) {
                results.reject(ticket, cause instanceof Rejected ? cause.getMessage() : "failed");
                return;
            }
            if (injected.contains(cause)) {
                return;
            }
        }
        if (outcome instanceof Error error) {
            throw error;
        }
        if (outcome != null) {
            throw (Exception) outcome;
        }
    }

    private void pause(Phase reason) {
        phase = reason;
        LockSupport.unpark(scheduler.thread);
        turn.acquireUninterruptibly();
        if (abandoned) {
            throw new Abandoned();
        }
    }
}
