package cairn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux tells of a thread. On another system it knows nothing, and each answer is no. */
record Task(Path folder) {
    static Task current() {
        try {
            return new Task(Path.of("/proc/thread-self").toRealPath());
        } catch (IOException notLinux) {
            return new Task(null);
        }
    }

    boolean isAsleep() {
        return status("State").startsWith("S");
    }

    boolean isRunnable() {
        return status("State").startsWith("R");
    }

    boolean isInTimedSleep() {
        return read("wchan").contains("nanosleep");
    }

    long sleeps() {
        return Long.parseLong("0" + status("voluntary_ctxt_switches"));
    }

    private String status(String key) {
        return read("status").lines().filter(line -> line.startsWith(key + ":")).findFirst()
            .map(line -> line.substring(key.length() + 1).strip()).orElse("");
    }

    private String read(String file) {
        try {
            return folder == null ? "" : Files.readString(folder.resolve(file));
        } catch (IOException ended) {
            return "";
        }
    }
}
