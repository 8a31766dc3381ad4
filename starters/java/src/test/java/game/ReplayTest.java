package game;

import static org.junit.jupiter.api.Assumptions.abort;

import cairn.junit.Replays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ReplayTest {
    private static final Path LOGS = Path.of("replays");

    @TestFactory
    List<DynamicTest> logs() throws IOException, InterruptedException {
        if (!hasLogs()) {
            String why = "replays/ has no log yet. cairn accept puts a mended finding there.";
            System.out.println("skipped: " + why);
            abort(why);
        }
        return Replays.of(LOGS, Adapter.class);
    }

    private static boolean hasLogs() throws IOException {
        if (!Files.isDirectory(LOGS)) {
            return false;
        }
        try (var files = Files.walk(LOGS)) {
            return files.anyMatch(file -> file.toString().endsWith(".cairn"));
        }
    }
}
