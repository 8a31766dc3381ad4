package cairn;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** Tells whether an action waits for another: by proof where there is one, and otherwise by patience. */
final class Watch {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration SPINNING = Duration.ofSeconds(2);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Play play;
    private final List<Play> others;
    private final Postgres postgres;
    private long lookedAt = System.nanoTime();
    private long idleNanos;
    private long firstCpuNanos = -1;
    private long firstSleeps = -1;

    Watch(Play play, List<Play> others, Postgres postgres) {
        this.play = play;
        this.others = others;
        this.postgres = postgres;
    }

    boolean seesWaiting() {
        ThreadInfo thread = THREADS.getThreadInfo(play.thread.getId());
        Task task = play.task;
        if (thread == null || task == null) {
            return false;
        }
        boolean isProven = isLockedOut(thread, task) || waitsInDatabase(thread, task);
        if (isProven || hasRunOutOfPatience(task)) {
            play.waitsByProof = isProven;
            return play.phase == Play.Phase.RUNNING;
        }
        return false;
    }

    private boolean isLockedOut(ThreadInfo thread, Task task) {
        Object blocker = LockSupport.getBlocker(play.thread);
        Class<?> lock = blocker == null ? null : blocker.getClass().getNestHost();
        if (lock == Semaphore.class || lock == StampedLock.class || lock == ReentrantReadWriteLock.class) {
            // These may have no owner. Only the kernel knows at once that their waiter has been woken.
            if (task.isAsleep() && LockSupport.getBlocker(play.thread) == blocker) {
                return true;
            }
        }
        return others.stream().anyMatch(other -> other != play && other.thread != null
            && other.thread.getId() == thread.getLockOwnerId());
    }

    private boolean waitsInDatabase(ThreadInfo thread, Task task) {
        Store store = play.inside;
        if (store == null || store.database == null) {
            return false;
        }
        if (store.database.isPostgres()) {
            return postgres.isBlocked(store.database);
        }
        boolean sleepsInJava = thread.getThreadState() == Thread.State.TIMED_WAITING && task.isAsleep();
        return sleepsInJava || sleepsAgain(task);
    }

    /** SQLite sleeps between its tries for a lock. A whole try since the watch began proves that it is taken. */
    private boolean sleepsAgain(Task task) {
        long sleeps = task.sleeps();
        if (firstSleeps < 0) {
            firstSleeps = sleeps;
        }
        return sleeps >= firstSleeps + 2 && task.isInTimedSleep();
    }

    /** Time in which it waits for a processor does not count. */
    private boolean hasRunOutOfPatience(Task task) {
        long now = System.nanoTime();
        long cpuNanos = THREADS.getThreadCpuTime(play.thread.getId());
        if (firstCpuNanos < 0) {
            firstCpuNanos = cpuNanos;
        }
        idleNanos = task.isRunnable() ? idleNanos : idleNanos + now - lookedAt;
        lookedAt = now;
        return idleNanos > PATIENCE.toNanos() || cpuNanos - firstCpuNanos > SPINNING.toNanos();
    }
}
