package cairn;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * One output for any number of live runs and threads. Java cannot write to a pipe without the risk of waiting,
 * so a thread does that, from a backlog. An exit waits for it.
 */
public final class Recorder implements AutoCloseable {
    /** A pipe keeps a write of this size in one piece. */
    static final int MOST_BYTES = 4096;

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private record Piece(byte[] text, boolean endsALine) { }

    private record Batch(int size, int lines) { }

    private final OutputStream output;
    private final long limitBytes;
    private final Queue<Piece> backlog = new ArrayDeque<>();
    private final Thread atExit = new Thread(this::finish);
    private long backlogBytes;
    private long unwrittenLines;
    private long droppedLines;
    private long progressAt;
    private boolean open = true;
    private boolean exiting;

    /** To standard output, with a backlog of up to 16 MiB. */
    public Recorder() {
        this(new FileOutputStream(FileDescriptor.out), 16 << 20);
    }

    public Recorder(OutputStream output, long backlogBytes) {
        this.output = output;
        this.limitBytes = backlogBytes;
        var writer = new Thread(this::drain, "cairn recorder");
        writer.setDaemon(true);
        writer.start();
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /** Waits for the backlog, until the reader has taken nothing for five seconds. */
    @Override
    public void close() {
        finish();
        giveUp();
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to do.
        }
    }

    /** Takes all of the lines, each as its parts, or none. */
    synchronized boolean offer(List<List<byte[]>> lines, boolean pastLimit) {
        if (!open || backlogBytes > limitBytes && !pastLimit) {
            return false;
        }
        for (List<byte[]> parts : lines) {
            for (int index = 0; index < parts.size(); index++) {
                backlog.add(new Piece(parts.get(index), index == parts.size() - 1));
                backlogBytes += parts.get(index).length;
            }
        }
        unwrittenLines += lines.size();
        notifyAll();
        if (exiting) {
            // The game's own shutdown hooks may yet play and stop runs.
            finish();
        }
        return true;
    }

    synchronized void drop(int lines) {
        droppedLines += lines;
    }

    private synchronized void finish() {
        exiting = true;
        progressAt = System.nanoTime();
        try {
            while (open && unwrittenLines > 0 && System.nanoTime() - progressAt < PATIENCE.toNanos()) {
                wait(PATIENCE.toMillis() / 10);
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
        if (unwrittenLines > 0) {
            giveUp();
        }
        if (droppedLines > 0) {
            tell("cairn: the recorder dropped " + droppedLines + " lines");
            droppedLines = 0;
        }
    }

    /** Standard error may be the very pipe that has stalled. */
    private static void tell(String message) {
        var teller = new Thread(() -> System.err.println(message));
        teller.setDaemon(true);
        teller.start();
        try {
            teller.join(PATIENCE.toMillis());
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void giveUp() {
        open = false;
        droppedLines += unwrittenLines;
        unwrittenLines = 0;
        backlog.clear();
        notifyAll();
    }

    private void drain() {
        byte[] buffer = new byte[MOST_BYTES];
        // It ends any line that the game has left half written.
        buffer[0] = '\n';
        try {
            for (Batch batch = take(buffer); batch != null; batch = take(buffer)) {
                output.write(buffer, 0, batch.size());
                output.flush();
                noteWritten(batch.lines());
            }
        } catch (IOException | InterruptedException gone) {
            giveUp();
        }
    }

    private synchronized Batch take(byte[] buffer) throws InterruptedException {
        while (open && backlog.isEmpty()) {
            wait();
        }
        int size = 1;
        int lines = 0;
        while (!backlog.isEmpty() && size + backlog.peek().text().length <= MOST_BYTES) {
            Piece piece = backlog.remove();
            System.arraycopy(piece.text(), 0, buffer, size, piece.text().length);
            size += piece.text().length;
            lines += piece.endsALine() ? 1 : 0;
        }
        backlogBytes -= size - 1;
        return open ? new Batch(size, lines) : null;
    }

    private synchronized void noteWritten(int lines) {
        unwrittenLines -= open ? lines : 0;
        progressAt = System.nanoTime();
        notifyAll();
    }
}
